"""Corrections: what analysts change in dossiers and storylines, and how that is undone."""
