from contextlib import closing

import pytest
from sqlalchemy import select

from tests import news
from tests.support import disclose, dossiers, settings_of, tidings
from tidings.model.errors import InputError
from tidings.query.parser import parse
from tidings.settings import Settings
from tidings.store.inputs import add_input
from tidings.store.schema import open_database
from tidings.store.search.hits import find
from tidings.store.tables import whole_schema
from tidings.store.tables.derived import placements
from tidings.worker.backup import back_up, restore
from tidings.worker.doctor import examine


def contents(db):
    with db.read() as connection:
        tables = whole_schema().sorted_tables
        rows = {t.name: sorted(map(repr, connection.execute(select(t)))) for t in tables}
        return rows, sorted(find(connection, parse('"ran aground" OR dijken'), "members").ids)


def faults(db):
    with db.read() as connection:
        return [f.message for f in examine(settings_of(db), connection) if f.level == "fault"]


def test_a_backup_brings_back_every_row_and_file(each_db, settings, tmp_path):
    disclose(each_db, news.STORIES)
    for folder in (settings.uploads / "a", settings.media):
        folder.mkdir(parents=True)
        (folder / "kept").write_text(folder.name)
    back_up(settings, each_db, tmp_path / "backup.zip")

    elsewhere = Settings(home=tmp_path / "elsewhere")
    with closing(open_database(elsewhere)) as restored:
        restore(elsewhere, restored, tmp_path / "backup.zip")
        assert contents(restored) == contents(each_db)
        assert faults(restored) == []
    assert (elsewhere.uploads / "a" / "kept").read_text() == "a"
    assert (elsewhere.media / "kept").read_text() == "media"


def test_restoring_never_overwrites(news_db, settings, tmp_path):
    back_up(settings, news_db, tmp_path / "backup.zip")
    with pytest.raises(InputError, match="already in use"):
        restore(settings, news_db, tmp_path / "backup.zip")
    with pytest.raises(InputError, match="exists already"):
        back_up(settings, news_db, tmp_path / "backup.zip")


def test_a_cut_off_backup_is_refused(db, settings, tmp_path):
    path = tmp_path / "backup.zip"
    back_up(settings, db, path)
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(InputError, match="not a whole Tidings backup"):
        restore(settings, db, path)


def test_one_command_moves_sqlite_to_postgresql(news_db, settings, postgres_url):
    settings.database_url = postgres_url
    assert tidings(settings, "copy-to-postgres").returncode == 0
    with closing(open_database(settings)) as postgres:
        assert contents(postgres) == contents(news_db)
        disclose(postgres, [news.story("new", 9, "New Source", "A new story", "")], private=True)
        assert dossiers(news_db).items() < dossiers(postgres).items()


def test_doctor_finds_lost_rows_and_files(news_db, settings):
    assert tidings(settings, "doctor").returncode == 0
    with news_db.write() as connection:
        connection.execute(placements.delete().where(placements.c.story_id == 1))
        add_input(connection, "upload", "lost", "lost")
    done = tidings(settings, "doctor")
    assert done.returncode == 1
    assert "neither placed, pending nor excluded (1)" in done.stdout
    assert "lost is missing" in done.stdout
