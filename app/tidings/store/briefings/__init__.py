"""Briefings: drafts, their items and citations, and what was sent."""
