"""What a note, watch or mute is about today, after any merges."""

from collections.abc import Collection
from typing import Literal, NamedTuple

from sqlalchemy import BigInteger, Connection, Subquery, bindparam, select, union

from tidings.store.bulk import among
from tidings.store.cards import Card, load_brief_cards
from tidings.store.redirects import follow_all
from tidings.store.tables.derived import CARD_TABLES, storyline_cards
from tidings.store.tables.identity import redirects

SubjectKind = Literal["dossier", "storyline", "name"]

_DISSOLVED = select(*redirects.c["old_id", "new_id"]).where(
    redirects.c.kind == "dissolved",
    ~select(storyline_cards).where(storyline_cards.c.id == redirects.c.old_id).exists(),
)


class Subject(NamedTuple):
    kind: SubjectKind
    id: int

    @property
    def path(self) -> str:
        return f"/{self.kind}s/{self.id}"


def brief_cards_of(connection: Connection, subjects: Collection[Subject]) -> dict[Subject, Card]:
    """In their order, without names and without those that are gone."""
    cards = {}
    for kind in CARD_TABLES:
        ids = [each.id for each in subjects if each.kind == kind]
        for card in load_brief_cards(connection, "members", kind, ids):
            cards[Subject(kind, card.id)] = card
    return {each: cards[each] for each in subjects if each in cards}


def _former_ids() -> Subquery:
    hops = [select(bindparam("subject", type_=BigInteger).label("id"))]
    for _hop in ("merged dossier", "dissolved storyline", "merged storyline"):
        earlier = redirects.alias()
        hops.append(select(earlier.c.old_id).where(earlier.c.new_id.in_(hops[-1])))
    return union(*hops).subquery()


# The parameter "subject", and ids of any kind that may lead to it; `present_subjects` knows which.
FORMER_IDS = _former_ids()


def present_subjects(
    connection: Connection, written: Collection[Subject]
) -> dict[Subject, Subject]:
    """A storyline that has come down to one dossier is that dossier."""
    lines: dict[int, int] = {}
    left: dict[int, int] = {}
    if asked := [s.id for s in written if s.kind == "storyline"]:
        lines = follow_all(connection, "storyline", asked)
        ended = _DISSOLVED.where(among(connection, redirects.c.old_id, lines.values()))
        left = dict(connection.execute(ended).all())
    asked = [*left.values(), *(s.id for s in written if s.kind == "dossier")]
    dossiers = follow_all(connection, "dossier", asked) if asked else {}

    def present(subject: Subject) -> Subject:
        if subject.kind == "dossier":
            return Subject("dossier", dossiers[subject.id])
        if subject.kind == "name":
            return subject
        line = lines[subject.id]
        return (
            Subject("dossier", dossiers[left[line]]) if line in left else Subject("storyline", line)
        )

    return {subject: present(subject) for subject in written}
