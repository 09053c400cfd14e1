"""The query language, and the folding and stemming shared by index and query."""
