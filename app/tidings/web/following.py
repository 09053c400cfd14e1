"""What one account sees of a dossier, storyline or name, and does to it. For pages and API."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from tidings.model.errors import InputError, NotFoundError
from tidings.query.tree import Filter, Node, Within
from tidings.store import counters
from tidings.store.browsing.names import find_name
from tidings.store.browsing.story_rows import StoryRow, load_story_rows
from tidings.store.cards import Card, Quote
from tidings.store.database import Connection
from tidings.store.notes import Note, notes_on
from tidings.store.search.arrays import is_among
from tidings.store.search.hits import Hits, find
from tidings.store.subjects import Subject, SubjectKind, brief_cards_of, present_subjects
from tidings.store.triage import marks
from tidings.store.triage.following import Covered, latest, latest_reports, who_covered
from tidings.store.triage.mutes import add_mute, muted_as, unmute_subject
from tidings.store.triage.visits import Visit, arrived_through, current_visit, unread_until
from tidings.store.watches import add_watch, find_watch, remove_watch
from tidings.web.access import SignedIn, Viewer
from tidings.web.addresses import LARGEST_ID

Action = Literal["watch", "unwatch", "mute", "unmute", "read", "unread", "opened"]

_UNREAD_LISTED = 30


@dataclass(frozen=True)
class Standing:
    """`through` is the arrival counter: what comes after it has not been shown."""

    kind: SubjectKind
    id: int
    watched: bool
    muted: bool
    through: int
    marking: int | None = None  # undoes "read"


@dataclass(frozen=True)
class News:
    """`sentences` are what the unread stories add, and `stories` the latest of them."""

    sentences: list[Quote]
    quoted_sources: dict[int, str]
    stories: list[StoryRow]
    covered: Covered


@dataclass(frozen=True)
class Following:
    """`news` is null if nothing is unread, or if all is and it is not watched."""

    standing: Standing
    earlier: int
    has_read: bool  # or else the earlier stories are only older
    all_read: bool = True  # history too
    unread: list[int] = field(default_factory=list)
    news: News | None = None
    notes: list[Note] = field(default_factory=list)


def visit_of(connection: Connection, viewer: SignedIn) -> Visit:
    return current_visit(connection, viewer.account.id, datetime.now(viewer.time_zone))


def standing_of(
    connection: Connection,
    viewer: SignedIn,
    subject: Subject,
    through: int,
    marking: int | None = None,
) -> Standing:
    watched = find_watch(connection, viewer.account.id, subject) is not None
    muted = not watched and bool(muted_as(connection, viewer.account.id, subject))
    return Standing(*subject, watched, muted, through, marking)


def following_for(
    connection: Connection, viewer: Viewer, kind: SubjectKind, wanted: int
) -> Following | None:
    """Nothing for a visitor."""
    if not isinstance(viewer, SignedIn):
        return None
    return follow(connection, viewer, Subject(kind, wanted))


def follow(connection: Connection, viewer: SignedIn, subject: Subject) -> Following:
    account_id, visit = viewer.account.id, visit_of(connection, viewer)
    standing = standing_of(connection, viewer, subject, visit.arrival)
    if subject.kind == "name" and not standing.watched:
        return Following(standing, earlier=0, has_read=False)

    hits = find(connection, _stories_of(connection, subject), "members")
    read = marks.read_stories(connection, account_id)
    read = read[~is_among(read, marks.just_opened(connection, account_id))]
    watch = find_watch(connection, account_id, subject) if standing.watched else None
    chosen = unread_until(connection, hits, visit, read) > (watch or visit).arrival
    earlier, unread = hits.where(~chosen), hits.where(chosen)
    has_news = len(unread) and (len(earlier) or standing.watched)
    return Following(
        standing,
        len(earlier),
        has_read=bool(is_among(earlier.ids, read).any()),
        all_read=bool(is_among(hits.ids, read).all()),
        unread=unread.ids.tolist(),
        news=_news(connection, earlier, unread) if has_news else None,
        notes=[] if subject.kind == "name" else notes_on(connection, subject),
    )


def find_subject(connection: Connection, asked: Subject) -> tuple[Subject, str]:
    """What it is now, and its name or headline."""
    if asked.kind == "name":
        return asked, find_name(connection, "members", asked.id).text
    card = find_group(connection, asked)
    return Subject(card.kind, card.id), card.headline


def find_group(connection: Connection, asked: Subject) -> Card:
    """The brief card of what a dossier or storyline is now."""
    if asked.id <= LARGEST_ID:
        present = present_subjects(connection, [asked]).values()
        for card in brief_cards_of(connection, present).values():
            return card
    raise NotFoundError(f"There is no {asked.kind} {asked.id}.")


def act(
    connection: Connection,
    viewer: SignedIn,
    asked: Subject,
    action: Action,
    through: int | None,
    marking: int | None,
) -> Standing:
    account_id = viewer.account.id
    through = counters.current(connection, "arrival") if through is None else through
    if action == "unwatch" and find_watch(connection, account_id, asked):
        remove_watch(connection, account_id, asked)  # even of something that is gone
        return standing_of(connection, viewer, asked, through, marking)

    subject, label = find_subject(connection, asked)
    match action:
        case "watch":
            unmute_subject(connection, account_id, subject)
            add_watch(connection, account_id, subject, label)
        case "unwatch":
            remove_watch(connection, account_id, subject)
        case "mute":
            if subject.kind == "name":
                raise InputError('A name cannot be muted, but a desk can have -name:"…".')
            remove_watch(connection, account_id, subject)
            add_mute(connection, account_id, subject.kind, str(subject.id), label)
        case "unmute":
            unmute_subject(connection, account_id, subject)
        case "unread" if marking:
            marks.undo_marking(connection, account_id, marking)
            marking = None
        case _:
            hits = find(connection, _stories_of(connection, subject), "members")
            shown = arrived_through(connection, hits, through).ids
            if action == "unread":
                marks.keep_unread(connection, account_id, shown)
            else:
                opened = action == "opened"
                marking, _ = marks.mark_read(connection, account_id, shown, by_opening=opened)
    return standing_of(connection, viewer, subject, through, marking)


def _stories_of(connection: Connection, subject: Subject) -> Node:
    if subject.kind == "name":
        return Filter("name", find_name(connection, "members", subject.id).text, whole=True)
    return Within(subject.kind, subject.id)


def _news(connection: Connection, earlier: Hits, unread: Hits) -> News:
    from tidings.labels.novelty import what_is_new

    reports = latest_reports(connection, unread, with_text=True)
    cited = what_is_new(latest_reports(connection, earlier, with_text=False), reports)
    quoted = {each.story for each in cited}
    listed = unread.ids[latest(unread, _UNREAD_LISTED)].tolist()
    return News(
        [Quote.of(each) for each in cited],
        {report.id: report.source for report in reports if report.id in quoted},
        load_story_rows(connection, "members", listed),
        who_covered(connection, unread),
    )
