import json
import subprocess
import sys

from tests import news
from tests.support import dossiers, tidings, write_jsonl


def event(story):
    return story.external_id.split("-")[0]


def rows(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_ingest_lists_bad_rows_and_stores_the_rest(settings, db, tmp_path):
    path = write_jsonl(tmp_path / "news.jsonl", news.STORIES)
    path.write_text(path.read_text() + "{not json\n")
    done = tidings(settings, "ingest", path)
    assert done.returncode == 1
    assert f"line {len(news.STORIES) + 1}" in done.stderr
    assert set(dossiers(db).values()) == news.DOSSIERS

    again = tidings(settings, "ingest", write_jsonl(path, news.STORIES))
    assert (again.returncode, again.stdout.split(",")[0]) == (0, "0 new")
    before = dossiers(db)
    assert tidings(settings, "rebuild").returncode == 0
    assert dossiers(db) == before


def test_ingest_of_nothing_readable_exits_with_2(settings, tmp_path):
    done = tidings(settings, "ingest", tmp_path / "absent.csv")
    assert done.returncode == 2
    assert "no such file" in done.stderr


def test_a_wrong_setting_is_named(settings):
    done = tidings(settings, "doctor", TIDINGS_PROCESSES="many")
    assert done.returncode == 2
    assert "TIDINGS_PROCESSES" in done.stderr


def test_describe_labels_each_group_and_stores_nothing(settings, tmp_path):
    path = write_jsonl(tmp_path / "news.jsonl", [*news.FERRY, *news.RATES], event=event)
    ferry, rates = rows(tidings(settings, "describe", path, "--group-by", "event"))
    assert (ferry["group"], ferry["size"], rates["size"]) == ("ferry", 5, 3)
    assert {"text": "Bergen", "type": "place"} in ferry["names"]
    texts = {story.external_id: story.text for story in news.RATES}
    assert rates["summary"]
    assert all(sentence["text"] in texts[sentence["story"]] for sentence in rates["summary"])
    assert not settings.home.exists()


def test_evaluate_scores_against_the_labels_of_a_file(settings, tmp_path):
    path = write_jsonl(tmp_path / "news.jsonl", news.STORIES, event=event, one=lambda _: "all")
    right, wrong = (tidings(settings, "evaluate", path, "--label", c) for c in ("event", "one"))
    assert float(right.stdout.split()[-1]) == 1
    assert float(wrong.stdout.split()[-1]) < 0.5
    assert "event, one" in tidings(settings, "evaluate", path, "--label", "absent").stderr


def test_help_needs_no_heavy_library():
    code = "import sys, tidings.cli; print(*{'numpy', 'sqlalchemy', 'pydantic'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
