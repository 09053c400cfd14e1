"""One module for each page or action. A module with a `router` is served."""
