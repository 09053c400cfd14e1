"""Tables, queries and search: the only package that knows SQL."""
