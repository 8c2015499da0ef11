"""SQLite, where one process writes at a time and locks are files."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from peewee import DatabaseError, SqliteDatabase

from listings.errors import UserError
from listings.store import schema
from listings.store.storable import storable_scalar

_BUSY_SECONDS = 60
_MAPPED_BYTES = 2**31


class Sqlite(SqliteDatabase):
    def __init__(self, path: Path) -> None:
        pragmas = {"synchronous": "normal", "foreign_keys": 1}
        super().__init__(str(path), pragmas=pragmas, timeout=_BUSY_SECONDS)
        self._path = path
        # Beside the database, so that all who share it share the locks.
        self._locks_folder = path.parent / "locks"

    def open(self) -> None:
        try:
            self._locks_folder.mkdir(parents=True, exist_ok=True)
            with FileLock(self._locks_folder / "schema.lock"):
                is_current = schema.is_current(self, str(self._path))
                self.execute_sql("PRAGMA journal_mode = wal")
                if not is_current:
                    schema.migrate(self)
        except OSError as error:
            folder = self._path.parent
            raise UserError(f"Cannot use the folder {folder}: {error.strerror}.") from None
        except (DatabaseError, sqlite3.Error) as error:
            raise UserError(f"Cannot open the database {self._path}: {error}.") from None

    def execute_sql(self, sql: str, params: Any = None) -> Any:
        values = [storable_scalar(value) for value in params or ()]
        return super().execute_sql(sql, values)  # type: ignore[no-untyped-call]

    def map_into_memory(self) -> None:
        self.pragma("mmap_size", _MAPPED_BYTES, permanent=True)

    @contextmanager
    def writing(self) -> Iterator[None]:
        # A deferred transaction that reads and then writes fails at once if another process wrote.
        with self.atomic(lock_type="IMMEDIATE"):
            yield

    @contextmanager
    def viewing(self) -> Iterator[None]:
        with self.atomic():
            yield

    def wait_for_turn(self, name: str) -> None:
        """The one writer has every turn."""

    def drop_lost_connection(self) -> None:
        """A file's is never lost."""

    def lock(self, name: str) -> "LockFile":
        return LockFile(self._locks_folder / f"{sha256(name.encode()).hexdigest()[:32]}.lock")


class LockFile:
    def __init__(self, path: Path) -> None:
        self._path, self._file = path, FileLock(path)

    def try_acquire(self) -> bool:
        try:
            self._file.acquire(timeout=0)
        except Timeout:
            return False
        return True

    def release(self) -> None:
        self._file.release(force=True)

    def is_held(self) -> bool:
        probe = LockFile(self._path)
        is_free = probe.try_acquire()
        probe.release()
        return not is_free
