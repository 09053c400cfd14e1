"""The edition that a draft gives at this moment."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from itertools import chain

import numpy as np
from fastapi import Request

from tidings.model.briefings import Change, Edition, Item, Previous, Span, TimelineDay
from tidings.store.briefings.citing import Citer
from tidings.store.briefings.lineup import Lineup
from tidings.store.briefings.records import Briefing, covered_stories, sent_edition
from tidings.store.database import Connection
from tidings.store.installation import time_zone
from tidings.store.search.arrays import Ints, is_among, tally
from tidings.store.subjects import Subject, brief_cards_of, present_subjects
from tidings.web.addresses import absolute_url
from tidings.web.briefings.material import Material, span_of
from tidings.web.briefings.wording import reference_of


@dataclass(frozen=True)
class Composition:
    """`gone` are the picks that have no stories left."""

    edition: Edition
    lineup: Lineup
    materials: list[Material]
    gone: dict[Subject, str]

    @property
    def covered(self) -> list[int]:
        """The items' stories."""
        return sorted({story for each in self.materials for story in each.hits.ids.tolist()})


@dataclass(frozen=True)
class _Outline:
    """An item whose sentences are chosen, but not yet read and numbered."""

    material: Material
    headline: str
    headed: list[Span]  # where the headline stands, unless an analyst wrote it
    summary: list[Span]
    change: Change | None
    news: list[Span]
    quotes: list[Span]
    days: dict[date, list[Span]]

    def spans(self) -> Iterable[Span]:
        return chain(self.headed, self.summary, self.news, self.quotes, *self.days.values())


def edition_of(request: Request, connection: Connection, briefing: Briefing) -> Edition:
    if briefing.sent:
        return sent_edition(connection, briefing.id)
    return compose(request, connection, briefing).edition


def compose(request: Request, connection: Connection, draft: Briefing) -> Composition:
    lineup, citer = Lineup(connection, draft), Citer(connection)
    known = np.array(covered_stories(connection, draft.previous), int) if draft.previous else None
    cards = brief_cards_of(connection, lineup.items)
    gone = {each: picks[0].headline for each, picks in lineup.items.items() if each not in cards}
    materials = Material.of(connection, list(cards.values()), draft.period)
    outlines = [_outline(material, lineup, known) for material in materials]
    citer.read_ahead(span for outline in outlines for span in outline.spans())
    items = [_item(outline, citer) for outline in outlines]

    references = citer.references()
    edition = Edition(
        draft.title,
        draft.period,
        draft.lead,
        draft.author,
        as_of=datetime.now(UTC),
        time_zone=str(time_zone(connection)),
        site=absolute_url(request, ""),
        is_draft=True,
        quotes_private=any(reference.private for reference in references),
        previous=_previous(connection, draft.previous, items) if draft.previous else None,
        items=items,
        references=references,
    )
    return Composition(edition, lineup, materials, gone)


def _outline(material: Material, lineup: Lineup, known: Ints | None) -> _Outline:
    card = material.card
    subject = Subject(card.kind, card.id)
    dropped, heading = lineup.dropped(subject), lineup.heading(subject)
    headed = [span_of(card.headline_source)] if card.headline_source and not heading else []
    summary = material.summary(lineup)
    change, news = (None, []) if known is None else _change(material, known)
    news = [span for span in news if span not in dropped]
    days = material.timeline({*summary, *news}, dropped)
    quotes = lineup.quotes(subject)
    return _Outline(material, heading or card.headline, headed, summary, change, news, quotes, days)


def _change(material: Material, known: Ints) -> tuple[Change, list[Span]]:
    """By stories, which keep their ids through any merge, split or rebuild of dossiers."""
    is_known = is_among(material.hits.ids, known)
    old, new = material.hits.where(is_known), material.hits.where(~is_known)
    news = material.news(old, new) if len(old) and len(new) else []
    dossiers = int((~is_among(new.per_dossier[0], old.dossiers)).sum())
    return Change(not len(old), len(new), dossiers, []), news


def _item(outline: _Outline, citer: Citer) -> Item:
    """Passages are cited in the order in which they are read."""
    material = outline.material
    return Item(
        material.card.kind,
        material.card.id,
        outline.headline,
        next(iter(citer.cite(outline.headed)), None),
        len(material.in_period),
        len(tally(material.in_period.sources)[0]),
        material.hits.per_day(),
        citer.cite(outline.summary),
        outline.change and replace(outline.change, passages=citer.cite(outline.news)),
        citer.cite(outline.quotes),
        [TimelineDay(day, citer.cite(of_day)) for day, of_day in outline.days.items()],
    )


def _previous(connection: Connection, previous_id: int, items: list[Item]) -> Previous:
    before = sent_edition(connection, previous_id)
    headlines = {Subject(item.kind, item.id): _open_headline(before, item) for item in before.items}
    present = present_subjects(connection, headlines)
    kept = {Subject(item.kind, item.id) for item in items}
    left_out = [headline for each, headline in headlines.items() if present[each] not in kept]
    return Previous(previous_id, before.as_of, left_out)


def _open_headline(edition: Edition, item: Item) -> str:
    """It is named without a citation, so nothing would say that it is private."""
    source = item.headline_source and reference_of(edition, item.headline_source)
    return "a private item" if source and source.private else item.headline
