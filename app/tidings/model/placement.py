"""What clustering is given and what it answers."""

from msgspec import Struct

from tidings.model.analysis import Analysis


class Placement(Struct, gc=False):
    dossier: int  # negative for a dossier that has no id yet
    copy_of: int | None = None  # the earliest story of which this is a near copy
    confidence: float = 1.0
    evidence: bytes = b""  # closest stories and whatever else a later run needs


class Member(Struct, gc=False):
    """One story of the window."""

    id: int
    day: int  # proleptic Gregorian ordinal
    moment: float  # seconds since the epoch
    source: int
    analysis: Analysis
    placement: Placement | None = None  # None for an arrival
    pinned_to: int | None = None  # the dossier in which an analyst fixed it


class Clustering(Struct):
    placements: dict[int, Placement]  # by story: every arrival, and each other story that changed
    merged: dict[int, int]  # dossier that ceased -> dossier that takes its link and older stories


class DossierOutline(Struct, gc=False):
    """A dossier as storyline linking sees it."""

    id: int
    first: int
    last: int
    size: int
    outline: bytes
    storyline: int | None = None
    pinned: bool = False  # an analyst chose `storyline`, or chose that it has none


class Linking(Struct):
    storylines: dict[int, int | None]  # by dossier that changed; negative for a new storyline
    merged: dict[int, int]  # storyline that ceased -> storyline that takes its link and dossiers
    related: dict[int, list[int]]  # by dossier, closest first
