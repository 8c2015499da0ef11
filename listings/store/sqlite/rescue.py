"""Reading a SQLite database on a disk that is full or read-only."""

import sqlite3
from typing import Any

from listings.store import schema
from listings.store.sqlite import inspection
from listings.store.sqlite.database import Sqlite


class ReadOnlySqlite(Sqlite):
    """It takes no lock file and writes nothing. An older schema is migrated in memory."""

    _in_memory: sqlite3.Connection | None = None

    def open(self) -> None:
        with inspection.reading(self._path, without_writing=True) as connection:
            if schema.pending(inspection.migrations_in(connection, self._path)):
                self._in_memory = sqlite3.connect(":memory:", isolation_level=None)
                connection.backup(self._in_memory)
        if self._in_memory:
            self._migrate()

    def _connect(self) -> Any:
        connection = self._in_memory or inspection.connect_without_writing(self._path)
        self._add_conn_hooks(connection)  # type: ignore[attr-defined]
        return connection
