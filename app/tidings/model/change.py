"""What one batch of disclosure changes. It is worked out first and then committed as a whole."""

from msgspec import Struct, field

from tidings.model.analysis import Analysis, IndexEntry
from tidings.model.card import Card
from tidings.model.placement import DossierOutline
from tidings.model.seat import Seat


class Regrouping(Struct):
    """The changed dossiers, or the changed storylines."""

    cards: dict[int, list[Card]] = field(default_factory=dict)  # none: it has ceased
    merged: dict[int, int] = field(default_factory=dict)
    touched: set[int] = field(default_factory=set)  # changed in ways that need no new labels


class Change(Struct):
    correction: int  # that counter, when the work began
    queued: dict[int, float] = field(default_factory=dict)
    analysed: dict[int, tuple[Analysis, IndexEntry]] = field(default_factory=dict)
    verdicts: dict[str, str] = field(default_factory=dict)
    replaced: list[Seat] = field(default_factory=list)  # where edited stories sat before
    seats: dict[int, Seat] = field(default_factory=dict)
    evidence: dict[int, bytes] = field(default_factory=dict)
    members: dict[int, list[Seat]] = field(default_factory=dict)  # of each changed dossier
    dossiers: Regrouping = field(default_factory=Regrouping)
    storylines: Regrouping = field(default_factory=Regrouping)
    outlines: list[DossierOutline] = field(default_factory=list)
    related: dict[int, list[int]] = field(default_factory=dict)
    relinked: dict[int, int | None] = field(default_factory=dict)  # dossier -> its new storyline
    dissolved: dict[int, int] = field(default_factory=dict)  # storyline -> a dossier that it had
