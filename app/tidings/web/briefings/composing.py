"""The edition that a draft gives at this moment."""

from dataclasses import dataclass
from datetime import UTC, datetime

import numpy as np
from fastapi import Request

from tidings.model.briefings import Change, Edition, Item, Kind, Previous, Span, TimelineDay
from tidings.store.briefings.citing import Citer
from tidings.store.briefings.lineup import Lineup
from tidings.store.briefings.records import Briefing, covered_stories, sent_edition
from tidings.store.cards import load_brief_cards
from tidings.store.database import Connection
from tidings.store.installation import time_zone
from tidings.store.search.arrays import Ints
from tidings.store.subjects import Subject, present_subjects
from tidings.web.addresses import absolute_url
from tidings.web.briefings.material import Material, span_of
from tidings.web.briefings.wording import reference_of


@dataclass(frozen=True)
class Composition:
    """`covered` are the items' stories, and `gone` the picks that have none left."""

    edition: Edition
    lineup: Lineup
    covered: list[int]
    gone: dict[Subject, str]


def edition_of(request: Request, connection: Connection, briefing: Briefing) -> Edition:
    if briefing.sent:
        return sent_edition(connection, briefing.id)
    return compose(request, connection, briefing).edition


def compose(request: Request, connection: Connection, draft: Briefing) -> Composition:
    lineup, citer = Lineup(connection, draft), Citer(connection)
    known = np.array(covered_stories(connection, draft.previous)) if draft.previous else None
    items, gone = [], {}
    covered: set[int] = set()
    for subject, picks in lineup.items.items():
        kind: Kind = "dossier" if subject.kind == "dossier" else "storyline"
        if cards := load_brief_cards(connection, "members", kind, [subject.id]):
            material = Material(connection, cards[0], draft.period)
            items.append(_item(material, lineup, citer, known))
            covered.update(material.hits.ids.tolist())
        else:
            gone[subject] = picks[0].headline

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
    return Composition(edition, lineup, sorted(covered), gone)


def _item(material: Material, lineup: Lineup, citer: Citer, known: Ints | None) -> Item:
    """Passages are cited in the order in which they are read."""
    card = material.card
    subject = Subject(card.kind, card.id)
    dropped = lineup.dropped(subject)
    heading = lineup.heading(subject)
    headed = citer.cite(
        [span_of(card.headline_source)] if card.headline_source and not heading else []
    )
    summary = citer.cite(material.summary(lineup))
    change = None if known is None else _change(material, known, citer, dropped)
    quotes = citer.cite(lineup.quotes(subject))
    said = {passage.span for passage in (*summary, *(change.passages if change else ()))}
    days = material.timeline(said, dropped)
    return Item(
        card.kind,
        card.id,
        heading or card.headline,
        next(iter(headed), None),
        len(material.in_period),
        len(np.unique(material.in_period.sources)),
        material.hits.per_day(),
        summary,
        change,
        quotes,
        [TimelineDay(day, citer.cite(of_day)) for day, of_day in days.items()],
    )


def _change(material: Material, known: Ints, citer: Citer, dropped: set[Span]) -> Change:
    """By stories, which keep their ids through any merge, split or rebuild of dossiers."""
    is_known = np.isin(material.hits.ids, known)
    old, new = material.hits.where(is_known), material.hits.where(~is_known)
    news = material.news(old, new) if len(old) and len(new) else []
    dossiers = len(np.setdiff1d(new.dossiers, old.dossiers))
    passages = citer.cite(span for span in news if span not in dropped)
    return Change(not len(old), len(new), dossiers, passages)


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
