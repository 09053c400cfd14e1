import csv
import io
import json

import pytest

from tests import news
from tests.support import disclose, seat_of, tidings
from tests.worker.test_bursts import quake, routine
from tidings.query.parser import parse
from tidings.store import export_paging
from tidings.store.export_paging import export_rows


def rows(db, kind):
    lines = b"".join(export_rows(db, kind, None, "members", "jsonl")).splitlines()
    return [json.loads(line) for line in lines]


def test_rows_keep_the_contract_across_pages(each_db, monkeypatch):
    monkeypatch.setattr(export_paging, "_PAGE", 3)
    disclose(each_db, news.STORIES)
    stories = {row["external_id"]: row for row in rows(each_db, "stories")}
    assert len(stories) == len(news.STORIES)
    story = stories["ferry-3"]
    assert story["published"] == "2024-03-04T13:00:00Z"
    assert (story["dated"], story["language"], story["medium"]) == (True, "en", "text")
    assert (story["start"], story["end"], story["tags"]) == (None, None, ["shipping", "weather"])
    assert {"text": "Ingrid Halvorsen", "type": "person"} in story["names"]

    dossiers = {row["id"]: row for row in rows(each_db, "dossiers")}
    assert sum(row["size"] for row in dossiers.values()) == len(stories)
    ferry = dossiers[story["dossier"]]
    assert (ferry["first"], ferry["last"]) == ("2024-03-04T07:00:00Z", "2024-03-05T09:00:00Z")
    texts = {row["id"]: row["text"] for row in stories.values()}
    assert ferry["summary"] and all(
        each["text"] in texts[each["story"]] for each in ferry["summary"]
    )


def test_bursts_name_their_dossiers(db):
    disclose(db, routine(range(1, 21)) + quake([18, 19]))
    (burst,) = rows(db, "bursts")
    assert (burst["start"], burst["end"]) == ("2024-03-18", "2024-03-19")
    assert seat_of(db, "quake-18-0").dossier_id in burst["dossiers"]
    assert "Kobe" in burst["features"] and burst["score"] > 0
    assert not any(export_rows(db, "bursts", parse("-kobe"), "members", "jsonl"))


def test_text_stays_text_in_a_spreadsheet(db):
    text = '-2+3, "quoted"\nand é'
    disclose(db, [news.story("@id", 4, "+Wire", "=HYPERLINK(1)", text, author="Kim; =1")])
    data = b"".join(export_rows(db, "stories", None, "members", "csv"))
    (row,) = csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline=""))
    assert [row[name] for name in ("external_id", "source", "title", "text", "author")] == [
        *("'@id", "'+Wire", "'=HYPERLINK(1)", f"'{text}", "Kim; =1")
    ]


@pytest.mark.parametrize(("rows", "count"), [("stories", 2), ("dossiers", 1)])
def test_the_command_filters(news_db, settings, rows, count):
    dossier = seat_of(news_db, "ferry-1").dossier_id
    done = tidings(settings, "export", rows, "--query", "source:evening", "--dossier", dossier)
    assert (done.returncode, len(done.stdout.splitlines())) == (0, count)


def test_the_command_refuses_an_unknown_dossier(news_db, settings):
    done = tidings(settings, "export", "stories", "--dossier", 10**12)
    assert (done.returncode, done.stdout) == (2, "")
    assert "no such dossier" in done.stderr
