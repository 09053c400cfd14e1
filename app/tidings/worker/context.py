"""What every lane of a worker works with."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field

from tidings.settings import Settings, load_settings
from tidings.store.database import Database
from tidings.store.schema import open_database


@dataclass(frozen=True)
class Context:
    settings: Settings
    database: Database
    stopping: threading.Event = field(default_factory=threading.Event)


@contextmanager
def open_context() -> Iterator[Context]:
    settings = load_settings()
    with closing(open_database(settings)) as database:
        yield Context(settings, database)
