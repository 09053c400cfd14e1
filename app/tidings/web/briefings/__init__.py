"""Putting a briefing together, and writing it out."""
