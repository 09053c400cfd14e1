import random
from datetime import date

import pytest
from msgspec.structs import replace

from tests.news import story
from tests.support import POOL, disclose, seat_of
from tidings.model.errors import NotFoundError
from tidings.store import burst_writing, bursts
from tidings.store.generation import LIVE
from tidings.worker.bursts import refresh_bursts

_WORDS = """apple bridge budget carpet castle cheese choir concert court dairy desert engine fabric
factory farm festival forest garden harvest highway hospital island jacket kitchen ladder library
market meadow museum novel orchard painting pension piano prison railway river school soldier
stadium statue teacher theatre tractor tunnel valley village violin wages wedding"""


def prose(key):
    words = random.Random(key).sample(_WORDS.split(), 12)
    return "They spoke of the " + " and the ".join(words) + "."


def routine(days):
    keys = [(f"routine-{day}-{n}", day) for day in days for n in range(8)]
    return [story(key, day, "Daily Ledger", "", prose(key)) for key, day in keys]


def quake_report(key):
    """With figures of its own, or it would be a copy of the others."""
    dead, hurt, lost = random.Random(key).sample(range(100, 999), 3)
    lead = "An earthquake struck Kobe, and the rubble blocked the port of Osaka."
    return f"{lead} They said {dead} died, {hurt} were hurt and {lost} were lost. {prose(key)}"


def quake(days, text=None):
    keys = [(f"quake-{day}-{n}", day) for day in days for n in range(5)]
    return [story(k, day, "Daily Ledger", "", text or quake_report(k)) for k, day in keys]


def found(db, audience="members"):
    with db.read() as connection:
        ranked = bursts.ranked_bursts(connection, audience)
    return [(burst.start.day, burst.end.day, burst.score, burst.features) for burst in ranked]


def test_a_burst_leads_to_its_dossiers_and_stories(each_db):
    disclose(each_db, routine(range(1, 21)))
    ids = disclose(each_db, quake([18, 19]))
    dossiers = {seat_of(each_db, each.external_id).dossier_id for each in quake([18, 19])}
    with each_db.read() as connection:
        (burst,) = bursts.ranked_bursts(connection, "visitors")
        assert (burst.start, burst.end) == (date(2024, 3, 18), date(2024, 3, 19))
        assert {"Kobe", "earthquake"} <= set(burst.features)
        assert {dossier.id for dossier in burst.dossiers} == dossiers
        assert sorted(bursts.stories_of_burst(connection, "visitors", burst.id)) == sorted(ids)
        closest = burst.dossiers[0].id
        assert "Kobe" in bursts.bursty_features(connection, "visitors", [closest])[closest]
        chart = bursts.load_charts(connection, "visitors", [burst.id])[burst.id]
        assert sum(chart.features[0].observed) == 10
        assert list(bursts.all_bursts(connection, "visitors")) == [burst]
        assert bursts.count_bursts(connection, "visitors", last=date(2024, 3, 17)) == 0


def test_visitors_see_nothing_of_a_private_burst(db):
    disclose(db, routine(range(1, 21)))
    disclose(db, quake([18, 19]), private=True)
    assert found(db, "visitors") == []
    with db.read() as connection:
        (burst,) = bursts.ranked_bursts(connection, "members")
        with pytest.raises(NotFoundError):
            bursts.get_burst(connection, "visitors", burst.id)


def test_copies_and_undated_stories_make_no_burst(db):
    copies = quake([18, 19], f"An earthquake struck Kobe. {prose('a')} {prose('b')}")
    undated = [
        replace(each, published=None, external_id=f"u{each.external_id}", url=None)
        for each in quake([1, 2])
    ]
    disclose(db, routine(range(1, 21)) + copies + undated)
    assert found(db) == []


def test_a_day_at_a_time_gives_what_all_at_once_does_and_reads_only_that_day(db, monkeypatch):
    disclose(db, routine(range(1, 16)))
    read, load_day = [], burst_writing.load_day
    monkeypatch.setattr(burst_writing, "load_day", lambda *a: read.append(a[-1]) or load_day(*a))
    for day in range(16, 21):
        disclose(db, routine([day]) + quake({day} & {18, 19}))
    daily = found(db)
    assert date(2024, 3, 1).toordinal() not in read
    refresh_bursts(db, POOL, LIVE, [date(2024, 3, day).toordinal() for day in range(1, 21)])
    assert daily and found(db) == daily
