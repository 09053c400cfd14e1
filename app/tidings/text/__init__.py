"""One story to its language, terms, sentences, names and vector."""
