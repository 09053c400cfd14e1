"""Analysed stories to dossiers and storylines."""
