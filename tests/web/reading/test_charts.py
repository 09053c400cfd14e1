from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tidings.model.period import Period
from tidings.web.charts import Series, lanes, time_chart
from tidings.web.dates import days
from tidings.web.time_axis import TimeAxis

MARCH = Period(date(2024, 3, 1), date(2024, 3, 10))


@given(st.dates(), st.dates(), st.integers(1, 10**6))
def test_any_period_fits_its_axis_and_loses_no_story(one, other, count):
    period = Period(min(one, other), max(one, other))
    counts = {one: count, other: count}
    chart = time_chart(period, [Series("Stories", counts)])
    values = chart.traces[0].values
    assert sum(values) == sum(counts.values())
    assert len(values) == len(chart.axis.bins) <= 184
    assert max(values) <= chart.top <= 2 * max(values)
    assert 1 <= len(chart.axis.ticks) <= 10
    assert all(0 <= tick.position <= 100 for tick in chart.axis.ticks)


def test_a_share_is_taken_of_the_whole_bin():
    year = Period(date(2024, 1, 1), date(2024, 12, 31))
    hits, stories = {date(2024, 1, 1): 1}, {date(2024, 1, 1): 1, date(2024, 1, 2): 3}
    assert time_chart(year, [Series("Hits", hits, out_of=stories)]).traces[0].values[0] == 25


def test_lanes_share_one_scale_and_leave_out_days_beyond_the_axis():
    busy, quiet = lanes(
        TimeAxis(MARCH), [{date(2024, 3, 3): 40}, {date(2024, 2, 1): 99, date(2024, 3, 10): 1}]
    )
    assert [(cell.left, cell.width, cell.shade) for cell in busy + quiet] == [
        (20, 10, 5),
        (90, 10, 1),
    ]


@pytest.mark.parametrize(
    ("last", "written"),
    [
        (date(2024, 3, 1), "1 Mar 2024"),
        (date(2024, 3, 9), "1–9 Mar 2024"),
        (date(2024, 4, 2), "1 Mar – 2 Apr 2024"),
        (date(2025, 3, 1), "1 Mar 2024 – 1 Mar 2025"),
    ],
)
def test_what_two_days_share_is_written_once(last, written):
    assert days(MARCH.first, last) == written
