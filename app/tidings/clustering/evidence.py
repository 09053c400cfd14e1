"""What is stored with each story about its nearest stories, for later runs and for pages."""

import struct

NEIGHBOURS = 20  # compared in detail with each story
HORIZON = 15  # days; a dossier that is quiet for longer is frozen (Novalist, section 3.2)
CERTAIN = 255  # a probability of 1, in a byte

# The neighbours' ids, nearest first (0 for none); the probability that each is about the same
# event; the similarity to each; and the similarity to a far neighbour.
RECORD = struct.Struct(f"<{NEIGHBOURS}I{NEIGHBOURS}B{NEIGHBOURS}ee")
RECORD_FIELDS = [
    ("neighbours", "<u4", NEIGHBOURS),
    ("probabilities", "u1", NEIGHBOURS),
    ("similarity", "<f2", NEIGHBOURS),
    ("far", "<f2"),
]
