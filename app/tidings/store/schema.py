"""Opening the database at the schema that this program needs."""

from tidings.settings import Settings
from tidings.store.database import Database
from tidings.store.generation import LIVE
from tidings.store.search.index import create_index
from tidings.store.tables import whole_schema


def open_database(settings: Settings) -> Database:
    database = Database(settings)
    with database.write() as connection:
        whole_schema().create_all(connection)
        create_index(connection, LIVE)
    return database
