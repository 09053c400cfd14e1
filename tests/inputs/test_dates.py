import pytest

from tidings.inputs.dates import parse_date
from tidings.model.errors import InputError
from tidings.model.story import DateOrderQuestion


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("2024-03-14T23:00:00-05:00", "2024-03-15 04:00"),
        ("2024-03-14 10:00:00", "2024-03-14 10:00"),
        ("20240314T100000Z", "2024-03-14 10:00"),
        ("2020/1/10 14:33:00", "2020-01-10 14:33"),
        ("mer, 16 nov 2022 00:38:15 +0100", "2022-11-15 23:38"),
        ("mar, 15 nov 2022 12:00:00 GMT", "2022-11-15 12:00"),
        ("Sat, Dec 16 2023 12:02:33 AM EST", "2023-12-16 05:02"),
        ("July 4, 2024 9:00 p.m. ET", "2024-07-05 01:00"),
        ("Donnerstag, 14. März 2024, 10:15 Uhr", "2024-03-14 10:15"),
        ("14.03.2024 10.15", "2024-03-14 10:15"),
        ("Wed Oct 10 20:19:24 +0000 2018", "2018-10-10 20:19"),
        (1710410400, "2024-03-14 10:00"),
        (1710410400000, "2024-03-14 10:00"),
        (45365.5, "2024-03-14 12:00"),
    ],
)
def test_times(written, expected):
    moment = parse_date(written)
    assert (f"{moment.time:%Y-%m-%d %H:%M}", moment.day_only) == (expected, False)


@pytest.mark.parametrize(
    "written",
    ["2024-03-14", "2024/3/14", "3/14/24", "3/14/2024", "14 de marzo de 2024", 20240314, 45365],
)
def test_days(written):
    moment = parse_date(written)
    assert (moment.time.isoformat(), moment.day_only) == ("2024-03-14T00:00:00+00:00", True)


@pytest.mark.parametrize(
    "written",
    ["2024", "March 2024", "5 March", "yesterday", "2024-02-30", "2024-13-01", "9999-12-31", True],
)
def test_nothing_is_filled_in_or_mended(written):
    with pytest.raises(InputError):
        parse_date(written)


@pytest.mark.parametrize("written", [None, " ", "N/A", "0001-01-01T00:00:00Z"])
def test_placeholders_are_no_date(written):
    assert parse_date(written) is None


@pytest.mark.parametrize(("later", "month"), [("25/02/2024", 2), ("02/25/2024", 1)])
def test_a_later_row_settles_the_order(read_file, later, month):
    first, _ = read_file("t.csv", f"title,date\nA,01/02/2024\nB,{later}\n")
    assert first.published.month == month


@pytest.mark.parametrize("others", ["", "B,25/02/2024\nC,02/25/2024\n"])
def test_an_unsettled_order_asks(read_file, others):
    *_, reject = read_file("t.csv", f"title,date\nA,01/02/2024\n{others}")
    assert reject.question == DateOrderQuestion("01/02/2024")
    assert "--day-first or --month-first" in reject.reason


def test_a_short_year_comes_last_if_the_days_vary_more(read_file):
    stories = read_file("t.csv", "title,date\nA,14/03/24\nB,02/04/24\n")
    assert [f"{story.published:%F}" for story in stories] == ["2024-03-14", "2024-04-02"]


@pytest.mark.parametrize("others", ["", "B,24/03/15\n"])
def test_dates_that_may_start_with_the_year_are_not_guessed(read_file, others):
    table = f"title,date\nA,24/03/14\n{others}"
    [reject] = read_file("t.csv", table)
    assert "If the year comes first, write it with four digits" in reject.reason
    assert read_file("t.csv", table, day_first=True)[0].published.year == 2014


def test_a_row_that_contradicts_the_answer_is_listed(read_file):
    story, reject = read_file("t.csv", "title,date\nA,01/02/2024\nB,02/25/2024\n", day_first=True)
    assert story.published.month == 2
    assert "with --day-first" in reject.reason
