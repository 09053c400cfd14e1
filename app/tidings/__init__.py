"""Tidings: a self-hosted news browser."""
