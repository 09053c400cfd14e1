from collections import defaultdict

import numpy as np
import pytest

from tidings.bursts.detection import find_bursts
from tidings.bursts.features import Counted, day_features
from tidings.bursts.periods import affected_periods, needed_days
from tidings.model.analysis import Analysis, Name


class Stream:
    """Days of sixty stories from two outlets, on the same few subjects at random."""

    def __init__(self, days=range(1, 61)):
        self.days, self.analyses = defaultdict(list), {}
        self.random = np.random.default_rng(0)
        for day in days:
            self.routine(day, 30, source=1)
            self.routine(day, 30, source=2)

    def routine(self, day, count, source, *names):
        for town, subject in self.random.integers(25, size=(count, 2)):
            self.add([day], 1, [f"Town {town}", *names], [f"subject {subject}"], source)

    def add(self, days, count, names, phrases=(), source=1, makers=""):
        for day in days:
            for _ in range(count):
                story = len(self.analyses)
                named = [Name(name, "place") for name in names]
                self.analyses[story] = Analysis("en", named, list(phrases), None)
                self.days[day].append(Counted(story, source, self.analyses[story], makers))

    def bursts(self, period=(0, 1000), needed=(0, 1000)):
        days = [day for day in sorted(self.days) if needed[0] <= day <= needed[1]]
        news = [day_features(day, self.days[day]) for day in days]
        return find_bursts(news, *period, lambda ids: {i: self.analyses[i] for i in ids})

    def found(self):
        return [
            (burst.first_day, burst.last_day, [feature.text for feature in burst.chart.features])
            for burst in sorted(self.bursts(), key=lambda burst: -burst.score)
        ]


def test_routine_news_has_no_bursts():
    assert Stream().found() == []


def test_features_of_the_same_stories_form_one_burst_led_by_a_name():
    stream = Stream()
    stream.add([40, 41, 42], 8, ["Kobe"], ["severe earthquake", "earthquake"])
    stream.add([41, 42], 5, ["Tulsa"], ["bombing"])
    assert stream.found() == [
        (40, 42, ["Kobe", "severe earthquake"]),
        (41, 42, ["Tulsa", "bombing"]),
    ]


def test_the_chart_has_observed_expected_and_chi_square():
    stream = Stream()
    stream.add([40, 41], 12, ["Town 3"])
    (burst,) = stream.bursts()
    series, at = burst.chart.features[0], burst.chart.days.index(40)
    assert series.observed[at] >= 12
    assert series.expected[at] == pytest.approx(72 / 25, rel=0.3)
    assert series.chi_square[at] > 7.879 > series.chi_square[at - 1]


@pytest.mark.parametrize(("stories", "bursts"), [(3, 0), (4, 0), (8, 1)])
def test_a_single_day_must_be_much_more_significant(stories, bursts):
    stream = Stream()
    stream.add([40], stories, ["Kobe"])
    assert len(stream.found()) == bursts


def test_one_quiet_day_does_not_end_a_run_but_three_do():
    stream = Stream()
    stream.add([40, 42, 46], 9, ["Kobe"])
    assert stream.found() == [(40, 42, ["Kobe"]), (46, 46, ["Kobe"])]


def test_days_without_news_do_not_end_a_run():
    stream = Stream(day for day in range(1, 61) if day not in (41, 42, 43))
    stream.add([40, 44], 9, ["Kobe"])
    assert stream.found() == [(40, 44, ["Kobe"])]


def test_a_story_that_builds_slowly_is_found_by_the_week():
    stream = Stream()
    stream.add(range(1, 61), 4, ["Kobe"])
    stream.add(range(42, 49), 6, ["Kobe"])
    (burst,) = stream.bursts()
    assert (burst.first_day, burst.last_day) == (42, 48)
    assert max(burst.chart.features[0].chi_square) < 7.879


def test_an_outlet_that_joins_causes_no_burst():
    stream = Stream()
    for day in range(40, 61):
        stream.routine(day, 20, 3, "Moscow")
    assert stream.found() == []


def test_an_outlet_that_drops_out_causes_no_burst():
    stream = Stream()
    for day in range(1, 61):
        stream.routine(day, 40, 3, "Moscow")
        stream.routine(day, 200 if day < 40 else 0, 4, "Madrid")
    assert stream.found() == []


def test_a_storys_own_reporter_is_no_feature():
    stream = Stream()
    stream.add([40, 41], 8, ["Kobe", "Mia Chen"], makers="Daily Ledger,Mia Chen and Tom Ellis")
    assert stream.found() == [(40, 41, ["Kobe"])]


def test_the_first_day_of_a_collection_and_the_first_after_a_gap_can_burst():
    stream = Stream([*range(1, 31), 150])
    stream.add([1], 9, ["Kobe"])
    stream.add([150], 9, ["Tulsa"])
    assert sorted(stream.found()) == [(1, 1, ["Kobe"]), (150, 150, ["Tulsa"])]


def test_a_single_day_of_news_has_nothing_to_compare_with():
    assert Stream([1]).found() == []


def test_the_days_around_a_change_give_the_same_bursts_as_the_whole_archive():
    stream = Stream(range(1, 201))
    for day in range(5, 200, 9):
        stream.add(range(day, day + 3), 7, [f"Place {day}", "Japan"])
    (period,) = affected_periods([130], sorted(stream.days))
    needed = needed_days(period, sorted(stream.days))
    whole = [burst for burst in stream.bursts() if period[0] <= burst.first_day <= period[1]]
    assert needed[0] > 1 and len(whole) > 5
    assert sorted(stream.bursts(period, needed), key=lambda b: b.id) == sorted(
        whole, key=lambda b: b.id
    )


def test_a_plural_is_its_singular_and_shorthand_is_no_feature():
    stream = Stream()
    stream.add([40], 5, ["Kobe"], ["tariff", "qtr profit"])
    stream.add([40], 4, ["Kobe"], ["tariffs", "qtr profit"])
    assert stream.found() == [(40, 40, ["Kobe", "tariff"])]


def test_stories_that_share_a_name_outrank_a_notice_though_the_name_is_common():
    stream = Stream()
    stream.add(range(1, 61), 12, ["Japan"])
    stream.add([40], 9, ["Japan"], ["tariff", "chip", "trade war"])
    stream.add([50], 10, [], ["dividend", "payout", "record"])
    assert [first for first, _, _ in stream.found()] == [40, 50]


def test_a_burst_on_a_swollen_day_ranks_lower():
    stream = Stream()
    stream.add([30], 12, ["Kobe"])
    stream.add([50], 20, ["Comex"])
    stream.routine(50, 300, 1)
    assert [first for first, _, _ in stream.found()] == [30, 50]
