"""Drafts to stories: each date read in the light of the whole file."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from tidings.inputs.cleaning import clean_story
from tidings.inputs.dates import (
    AmbiguousDateError,
    Moment,
    may_start_with_year,
    parse_date,
    shows_day_first,
)
from tidings.inputs.document import Draft, Item
from tidings.model.errors import InputError
from tidings.model.recording import Untranscribed
from tidings.model.story import DateOrderQuestion, ReadOptions, Reject, Story

Reader = Callable[[], Iterable[Item]]


def finish(read: Reader, origin: str, options: ReadOptions) -> Iterator[Item]:
    """Calls `read` a second time if a date like 01/02/2024 makes it look at all the others."""
    fallback = parse_date(options.date, options.day_first)
    dates = _Dates(read, options.day_first)
    ambiguous, first_ambiguous = 0, ("", "")
    for item in read():
        if isinstance(item, Reject):
            yield item
            continue
        if isinstance(item, Untranscribed):
            moment = dates.of(item.show) or fallback
            yield Untranscribed(clean_story(item.show, origin, options.source, moment))
            continue
        place = item.place if isinstance(item, Draft) else ""
        try:
            story = clean_story(item, origin, options.source, dates.of(item) or fallback)
        except AmbiguousDateError:
            ambiguous += 1
            if ambiguous == 1:
                first_ambiguous = place, str(getattr(item, "date", ""))
        except InputError as error:
            yield Reject(origin, place, str(error))
        except RecursionError:
            yield Reject(origin, place, "it is nested too deeply")
        else:
            has_words = story.title or story.text
            yield story if has_words else Reject(origin, place, "it has no title or text")
    if ambiguous:
        place, example = first_ambiguous
        reason = (
            f"the date “{example}” can be read day first or month first, and the file does not "
            f"settle which; say so with --day-first or --month-first ({ambiguous:,} not read)"
        )
        if may_start_with_year(example):
            reason += ". If the year comes first, write it with four digits"
        yield Reject(origin, place, reason, DateOrderQuestion(example))


class _Dates:
    def __init__(self, read: Reader, day_first: bool | None) -> None:
        self._read = read
        self._day_first = day_first
        self._file_day_first: bool | None = None
        self._surveyed = False

    def of(self, story: Story) -> Moment | None:
        if not isinstance(story, Draft) or story.date is None:
            return Moment(story.published, story.day_only) if story.published else None
        try:
            return parse_date(story.date, self._day_first)
        except AmbiguousDateError:
            return parse_date(story.date, self._order_of_file())
        except InputError as error:
            if story.date_is_optional:
                story.metadata["unreadable date"] = story.date
                return None
            if self._day_first is not None and shows_day_first(story.date) is not None:
                order = "--day-first" if self._day_first else "--month-first"
                raise InputError(f"{error} with {order}") from None
            raise

    def _order_of_file(self) -> bool | None:
        """None unless the dates that do tell all agree."""
        if not self._surveyed:
            self._surveyed = True
            orders: set[bool | None] = set()
            doubtful: dict[tuple[int, int], set[bool | None]] = defaultdict(set)
            with suppress(InputError):  # the first reading reports it
                for date in (d.date for d in self._read() if isinstance(d, Draft)):
                    ends = may_start_with_year(date)
                    (doubtful[ends] if ends else orders).add(shows_day_first(date))
            # News has more days than years, which tells 24/03/14 from 14/03/24.
            if len({first for first, _ in doubtful}) > len({last for _, last in doubtful}):
                orders.update(*doubtful.values())
            orders.discard(None)
            self._file_day_first = orders.pop() if len(orders) == 1 else None
        return self._file_day_first
