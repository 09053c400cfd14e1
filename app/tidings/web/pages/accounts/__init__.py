"""Signing in, choosing a password, and one's own account."""
