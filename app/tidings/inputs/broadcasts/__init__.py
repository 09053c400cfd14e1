"""Radio and television: captions or speech to one story per segment."""
