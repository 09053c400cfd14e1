"""The pages on which news is read."""
