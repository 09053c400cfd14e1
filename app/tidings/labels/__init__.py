"""One dossier to its names, keywords, topics, headline and summary."""
