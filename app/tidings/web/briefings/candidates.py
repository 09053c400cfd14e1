"""What the editor offers to add to a draft."""

from dataclasses import dataclass, field

from tidings.model.errors import InputError
from tidings.query.parser import parse
from tidings.query.tree import Query, all_of, between
from tidings.store.briefings.lineup import Lineup
from tidings.store.briefings.records import Briefing
from tidings.store.browsing.ranking import Grouping, Ranking
from tidings.store.cards import Card, load_mixed_cards
from tidings.store.database import Connection
from tidings.store.subjects import Subject
from tidings.store.watches import watches_of

_OFFERED: dict[Grouping, int] = {"events": 8, "storylines": 4}
_WATCHES_OFFERED = 20


@dataclass
class Candidates:
    """The biggest of the period or of a search in it, without what the draft has already."""

    dossiers: list[Card] = field(default_factory=list)
    storylines: list[Card] = field(default_factory=list)
    watched: list[Card] = field(default_factory=list)
    trouble: str = ""


def find_candidates(
    connection: Connection, account_id: int, draft: Briefing, lineup: Lineup, q: str
) -> Candidates:
    watched = [
        (watch.subject.kind, watch.subject.id)
        for watch in reversed(watches_of(connection, account_id))
        if watch.subject.kind != "name" and watch.subject not in lineup.items
    ]
    found = Candidates(watched=load_mixed_cards(connection, "members", watched[:_WATCHES_OFFERED]))
    try:
        query = all_of(parse(q), between(draft.period.first, draft.period.last))
        found.dossiers = _biggest(connection, query, "events", lineup)
        found.storylines = _biggest(connection, query, "storylines", lineup)
    except InputError as error:
        found.trouble = str(error)
    return found


def _biggest(
    connection: Connection, query: Query, grouping: Grouping, lineup: Lineup
) -> list[Card]:
    ranking = Ranking.of(connection, "members", query, grouping)
    listed = ranking.listing("size", "all", 1, _OFFERED["events"] + len(lineup.items))
    cards = [
        each.card for each in listed.items if grouping == "events" or each.card.kind != "dossier"
    ]
    return [card for card in cards if Subject(card.kind, card.id) not in lineup.items][
        : _OFFERED[grouping]
    ]
