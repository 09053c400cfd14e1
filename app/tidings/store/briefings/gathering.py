"""The cards and stories of many dossiers and storylines, each found in one go."""

from collections.abc import Collection, Sequence

import numpy as np
from sqlalchemy import Connection

from tidings.store.cards import Card, load_brief_cards
from tidings.store.search.arrays import is_among
from tidings.store.search.hits import Hits, stories_of_dossiers
from tidings.store.search.mirrored import STORYLINES
from tidings.store.subjects import Subject
from tidings.store.tables.derived import CARD_TABLES


def brief_cards_of(connection: Connection, subjects: Collection[Subject]) -> dict[Subject, Card]:
    """In their order, without names and without those that are gone."""
    cards = {}
    for kind in CARD_TABLES:
        ids = [each.id for each in subjects if each.kind == kind]
        for card in load_brief_cards(connection, "members", kind, ids):
            cards[Subject(kind, card.id)] = card
    return {each: cards[each] for each in subjects if each in cards}


def stories_of_each(connection: Connection, cards: Sequence[Card]) -> list[Hits]:
    storyline_ids = [card.id for card in cards if card.kind == "storyline"]
    members, storylines = STORYLINES.rows_where(connection, "storyline_id", storyline_ids)
    dossier_ids = [
        members[storylines == card.id] if card.kind == "storyline" else np.array([card.id])
        for card in cards
    ]
    every = [each for ids in dossier_ids for each in ids.tolist()]
    hits = stories_of_dossiers(connection, "members", every)
    return [hits.where(is_among(hits.dossiers, ids)) for ids in dossier_ids]
