"""What the editor offers to add to a draft."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from tidings.model.errors import InputError
from tidings.query.parser import parse
from tidings.query.tree import all_of, between
from tidings.store.briefings.lineup import Lineup
from tidings.store.briefings.records import Briefing
from tidings.store.browsing.ranking import Grouping, Ranking
from tidings.store.cards import Card
from tidings.store.database import Connection
from tidings.store.search.hits import find
from tidings.store.subjects import Subject, brief_cards_of
from tidings.store.tables.base import Group
from tidings.store.watches import watches_of

_DOSSIERS, _STORYLINES, _WATCHES = 8, 4, 20  # offered at most
_RANKED = 200  # groups, among which the draft's own and lone dossiers are passed over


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
    def offered(subjects: Iterable[Subject], count: int) -> list[Card]:
        fresh = [each for each in subjects if each not in lineup.items]
        return list(brief_cards_of(connection, fresh[:count]).values())

    watched = (watch.subject for watch in reversed(watches_of(connection, account_id)))
    found = Candidates(watched=offered((s for s in watched if s.kind != "name"), _WATCHES))
    try:
        query = all_of(parse(q), between(draft.period.first, draft.period.last))
        hits = find(connection, query, "members")
    except InputError as error:
        return replace(found, trouble=str(error))

    def biggest(grouping: Grouping, kind: Group) -> Iterable[Subject]:
        best = Ranking(connection, "members", hits, grouping).best("size", "all", _RANKED)
        return (Subject(*key) for key in best if key[0] == kind)

    found.dossiers = offered(biggest("events", "dossier"), _DOSSIERS)
    found.storylines = offered(biggest("storylines", "storyline"), _STORYLINES)
    return found
