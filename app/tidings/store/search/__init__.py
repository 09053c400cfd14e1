"""The full-text index, and queries answered from it."""
