import zipfile
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from tests.store.release_fixture import RELEASED
from tests.support import dossiers, rebuild, seat_of
from tests.web.clients import client_for
from tidings.model.errors import StoreError
from tidings.store.database import SQLITE_FILE
from tidings.store.schema import known_versions, open_database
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
