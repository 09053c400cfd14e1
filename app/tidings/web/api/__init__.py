"""The JSON API. A module with a `router` is served."""
