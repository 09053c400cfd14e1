"""Opening the database at the schema that this program needs."""

from sqlalchemy import Connection, column, inspect, select, table

from tidings.folders import shipped
from tidings.model.errors import StoreError
from tidings.settings import Settings
from tidings.store.database import Database
from tidings.store.generation import LIVE
from tidings.store.search.index import create_index


def known_versions() -> list[str]:
    """Migrations are named after their version, so most starts need not import Alembic."""
    return sorted(path.name[:4] for path in shipped("migrations").glob("versions/[0-9]*.py"))


def open_database(settings: Settings) -> Database:
    """Migrates an older database, and refuses a newer one untouched."""
    database = Database(settings)
    try:
        with database.catalogue() as connection:
            current = _version(connection) == known_versions()[-1]
        if not current:
            with database.write() as connection:  # of two that start together, one waits here
                _migrate(connection)
    except BaseException:
        database.close()
        raise
    return database


def _version(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    found: str | None = connection.scalar(
        select(column("version_num")).select_from(table("alembic_version"))
    )
    if found is not None and found not in known_versions():
        raise StoreError(
            f"The database was made by a newer Tidings (schema {found}; this one knows up to "
            f"{known_versions()[-1]}). It was left untouched: upgrade Tidings."
        )
    return found


def _migrate(connection: Connection) -> None:
    from alembic import command
    from alembic.config import Config

    from tidings.store.rebuilding import discard_generation

    discard_generation(connection)  # an interrupted rebuild has the old tables, so it starts over
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(shipped("migrations")).replace("%", "%%"))
    command.upgrade(config, "head")
    create_index(connection, LIVE)
