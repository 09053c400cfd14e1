"""The stories of all the items of a briefing, found in one pass."""

from collections.abc import Sequence

import numpy as np
from sqlalchemy import Connection

from tidings.store.cards import Card
from tidings.store.search.arrays import is_among
from tidings.store.search.hits import Hits, stories_of_dossiers
from tidings.store.search.mirrored import STORYLINES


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
