"""The pages under /briefings."""
