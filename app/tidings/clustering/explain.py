"""Why a story is in its dossier. Pages call this, so it imports nothing heavy."""

from tidings.clustering.evidence import CERTAIN, NEIGHBOURS, RECORD


def closest(evidence: bytes) -> list[tuple[int, float]]:
    """Nearby stories with the probability that each is about the same event, likeliest first.

    They may be in other dossiers, or have been deleted since.
    """
    if len(evidence) != RECORD.size:
        return []
    fields = RECORD.unpack(evidence)
    pairs = zip(fields[:NEIGHBOURS], fields[NEIGHBOURS : 2 * NEIGHBOURS], strict=True)
    found = [(story, level / CERTAIN) for story, level in pairs if story and level]
    return sorted(found, key=lambda pair: -pair[1])
