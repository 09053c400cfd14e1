"""The thesaurus as a tree, with how much news each topic has."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import chain

import numpy as np
from sqlalchemy import Connection

from tidings.store.audience import Audience
from tidings.store.cards import Card, load_brief_cards
from tidings.store.search.arrays import commonest, looked_up, text_of
from tidings.store.search.hits import Hits
from tidings.store.search.mirrored import LABELS
from tidings.store.tables.derived import TOPIC_SEPARATOR

_CANDIDATES = 3  # of the biggest dossiers, one that is mainly about the topic stands for it


@dataclass
class Topic:
    """Counts include those of the topics below it. `biggest` has labels, but no coverage."""

    path: str  # as `topic:` takes it
    label: str
    dossiers: int
    stories: int
    biggest: Card | None = None  # given for the top level
    children: list["Topic"] = field(default_factory=list)


def topic_tree(connection: Connection, audience: Audience, hits: Hits) -> list[Topic]:
    """The topics that these stories have, the one with the most first."""
    owners, topics = LABELS["topic", audience].rows_of(connection, hits.per_dossier[0])
    sizes = looked_up(owners, *hits.per_dossier)
    dossiers, stories = np.bincount(topics), np.bincount(topics, sizes).astype(int)
    paths = {code: text_of(code) for code in np.flatnonzero(dossiers).tolist()}

    below: dict[str, list[Topic]] = defaultdict(list)
    biggest: dict[str, list[int]] = {}
    for code, path in sorted(paths.items(), key=lambda each: (-stories[each[0]], each[1])):
        parent, _, label = path.rpartition(TOPIC_SEPARATOR)
        counts = int(dossiers[code]), int(stories[code])
        below[parent].append(Topic(path, label, *counts, children=below[path]))
        if not parent:
            own = np.flatnonzero(topics == code)
            biggest[path] = list(commonest(owners[own], sizes[own], _CANDIDATES))

    cards = load_brief_cards(connection, audience, "dossier", list(chain(*biggest.values())))
    by_id = {card.id: card for card in cards}
    for topic in below[""]:
        candidates = [by_id[each] for each in biggest[topic.path] if each in by_id]
        mainly = [card for card in candidates if card.topics and card.topics[0][0] == topic.label]
        topic.biggest = next(iter(mainly + candidates), None)
    return below[""]
