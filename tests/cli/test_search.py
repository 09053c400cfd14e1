import json

from tests.support import tidings


def test_results_for_people(news_db, settings):
    lines = tidings(settings, "search", "cafe", "bees").stdout.splitlines()
    assert lines[0] == "Café owner O'Grady keeps bees on the roof"
    assert lines[1].startswith("2024-03-08, Daily Ledger")
    assert lines[-1] == "Stories: 1. Dossiers: 1."


def test_results_for_programs(news_db, settings):
    (line,) = tidings(settings, "search", "--dossiers", "--json", "ferry").stdout.splitlines()
    assert json.loads(line)["matches"] == 5


def test_a_syntax_error_names_its_place(settings):
    done = tidings(settings, "search", "ferry AND")
    assert done.returncode == 2
    assert "character 7" in done.stderr
