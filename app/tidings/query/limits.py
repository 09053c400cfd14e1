"""Bounds that keep any query quick."""

LONGEST_QUERY = 4000  # characters: room for a desk of a hundred sources
MOST_CONDITIONS = 200
DEEPEST = 16  # brackets and NOTs inside each other; SQLite's parser has a small stack
LONGEST_PHRASE = 32  # words; a longer phrase is sought as overlapping pieces
FARTHEST = 50  # words between two that are near each other
DEFAULT_DISTANCE = 10
SHORTEST_PREFIX = 2  # letters before a `*`
