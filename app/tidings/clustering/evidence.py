"""What is stored with each story about its nearest stories, for later runs and for pages."""

import struct

NEIGHBOURS = 20  # compared in detail with each story
CROWDING_RANKS = (1, 3, 8, 20, 60)
HORIZON = 15  # days; a dossier that is quiet for longer is frozen (Novalist, section 3.2)
CERTAIN = 255  # a probability of 1, in a byte

# The neighbours' ids, nearest first (0 for none); the probability that each is about the same
# event; and the similarity to the neighbours at CROWDING_RANKS.
RECORD = struct.Struct(f"<{NEIGHBOURS}I{NEIGHBOURS}B{len(CROWDING_RANKS)}e")
RECORD_FIELDS = [
    ("neighbours", "<u4", NEIGHBOURS),
    ("probabilities", "u1", NEIGHBOURS),
    ("crowding", "<f2", len(CROWDING_RANKS)),
]
