import zipfile
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import inspect

from tests.store.release_fixture import RELEASED
from tests.support import dossiers, rebuild, seat_of, work
from tests.web.clients import client_for
from tidings.model.errors import StoreError
from tidings.store.database import SQLITE_FILE, Database
from tidings.store.generation import LIVE, NEXT, generations
from tidings.store.jobs import get_job, queue_job, update_job
from tidings.store.rebuilding import derived_tables
from tidings.store.schema import known_versions, open_database
from tidings.store.search.index import create_index
from tidings.store.tables import whole_schema
from tidings.web.app import create_app
from tidings.worker.backup import restore
from tidings.worker.doctor import examine

BACKUPS = sorted(RELEASED.glob("*.zip"))


def test_the_migrations_give_the_tables_that_the_code_expects(each_db):
    options = {"include_name": lambda name, *_: not (name or "").startswith("search_index")}
    with each_db.read() as connection:
        context = MigrationContext.configure(connection, opts=options)
        assert compare_metadata(context, whole_schema()) == []


def test_a_newer_database_is_refused_untouched(settings):
    with closing(open_database(settings)) as db, db.write() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    before = (settings.home / SQLITE_FILE).read_bytes()
    with pytest.raises(StoreError, match="newer Tidings"):
        open_database(settings)
    assert (settings.home / SQLITE_FILE).read_bytes() == before


def test_the_present_schema_has_a_fixture():
    assert BACKUPS[-1].stem == known_versions()[-1]


@pytest.mark.parametrize("backup", BACKUPS, ids=lambda path: path.stem)
def test_a_released_data_folder_opens_whole(backup, settings):
    with zipfile.ZipFile(backup) as archive:
        archive.extractall(settings.home)
    assert_whole(settings)


@pytest.mark.parametrize("backup", BACKUPS, ids=lambda path: path.stem)
def test_a_released_backup_restores_whole(backup, each_db, settings):
    restore(settings, each_db, backup)
    assert_whole(settings)


def test_a_released_folder_with_an_interrupted_rebuild_opens_and_rebuilds(settings):
    with zipfile.ZipFile(BACKUPS[0]) as archive:
        archive.extractall(settings.home)
    with closing(Database(settings)) as unmigrated, unmigrated.write() as c:
        for table in derived_tables():
            if inspect(c).has_table(table.name):
                c.exec_driver_sql(f"CREATE TABLE {NEXT[table].name} AS SELECT * FROM {table.name}")
        create_index(c, NEXT)
        job_id = queue_job(c, "rebuild", "Rebuild")
        update_job(c, job_id, state="running", done=1, total=16)
    with closing(open_database(settings)) as db:
        before = dossiers(db)
        work(db)
        with db.read() as c:
            assert (get_job(c, job_id).state, generations(c)) == ("done", (LIVE,))
        assert dossiers(db) == before
    assert_whole(settings)


def assert_whole(settings):
    app = create_app(settings)
    client = client_for(app, "admin")
    with closing(app.state.database) as db:
        with db.read() as connection:
            assert [each for each in examine(settings, connection) if each.level == "fault"] == []
        before = dossiers(db)
        assert sorted(map(len, before.values())) == [1, 1, 1, 2, 5, 6]
        page = client.get(f"/dossiers/{seat_of(db, 'ferry-1').dossier_id}").text
        assert "The Nordlys" in page
        assert "Ask the harbour master" in page
        assert "The Nordlys" in client.get("/watches").text
        assert "Morning brief" in client.get("/briefings").text
        assert client.get("/api/search?q=Halvorsen").json()["total"] == 5
        rebuild(db)
        assert dossiers(db) == before
