from datetime import date, timedelta

import pytest

from tidings.model.period import Period
from tidings.store.browsing.calendar import Calendar

TODAY = date(2026, 6, 15)
END = date(2024, 3, 31)


def calendar(*extra, each_day=300, days=60):
    counts = {END - timedelta(ago): each_day for ago in range(days)} | dict(extra)
    return Calendar(dict(sorted(counts.items())), TODAY)


@pytest.mark.parametrize(
    "extra",
    [
        [],
        [(date(2099, 1, 1), 1)],
        [(date(2099, 1, 1), 500)],
        [(date(2025, 5, 5), 1)],
        [(END + timedelta(days), 2) for days in range(3, 40, 2)],
    ],
    ids=["clean", "far future", "many misdated", "stray in the past", "thin tail"],
)
def test_opens_on_the_last_week_of_real_news(extra):
    assert calendar(*extra).period(None, None) == Period.ending(END, 7)


def test_a_stray_is_told_from_news_in_a_tiny_collection_too():
    assert calendar((date(2025, 5, 5), 1), each_day=1, days=4).span.last == END


def test_a_day_that_has_just_begun_is_shown():
    assert calendar((END + timedelta(1), 2)).span.last == END + timedelta(1)


def test_a_little_news_of_today_comes_before_a_big_archive():
    assert calendar((TODAY, 1)).period(None, None) == Period.ending(TODAY, 7)


def test_thinner_news_opens_on_a_longer_period():
    assert calendar(each_day=20).period(None, None).length == 28


def test_news_that_is_all_in_the_future_is_still_shown():
    assert date(2099, 1, 1) in Calendar({date(2099, 1, 1): 3}, TODAY).period(None, None)


def test_stepping_skips_periods_without_news_and_stops_at_the_ends():
    stray = date(2025, 5, 5)
    news = calendar((stray, 1))
    later = news.after(Period.ending(END, 7))
    assert later == Period(stray, stray + timedelta(6))
    assert news.after(later) is None
    assert news.before(later) == Period.ending(END, 7)


def test_an_end_that_is_not_given_lies_where_the_news_ends():
    middle = END - timedelta(10)
    assert calendar().period(middle, None) == Period(middle, END)
    assert calendar().period(None, middle) == Period(END - timedelta(59), middle)
