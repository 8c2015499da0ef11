"""Opening the database, and bringing its schema up to date."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock
from peewee import DatabaseError, SqliteDatabase
from playhouse.migrations import Runner

from listings.errors import UserError
from listings.store.models import database

# What the database raises when it cannot be written, such as on a full disk.
StoreError = DatabaseError

_MIGRATIONS = Path(__file__).parent / "migrations"
_BUSY_SECONDS = 60
_MAPPED_BYTES = 2**31


def open_database(path: Path) -> None:
    """Make `path` the database of this process, creating or migrating it as needed."""
    if database.obj is not None:
        database.close()
    pragmas = {"synchronous": "normal", "foreign_keys": 1}
    database.initialize(SqliteDatabase(str(path), pragmas=pragmas, timeout=_BUSY_SECONDS))
    try:
        locks_folder().mkdir(parents=True, exist_ok=True)
        with FileLock(locks_folder() / "schema.lock"):
            _migrate(path)
    except OSError as error:
        raise UserError(f"Cannot use the folder {path.parent}: {error.strerror}.") from None
    except (DatabaseError, sqlite3.Error) as error:
        raise UserError(f"Cannot open the database {path}: {error}.") from None


def database_exists(location: Path | str) -> bool:
    """For commands that only read, and so must not create a file."""
    return not isinstance(location, Path) or location.exists()


def map_into_memory() -> None:
    """For a process that reads much. SQLite's own cache is emptied whenever a crawl writes."""
    database.obj.pragma("mmap_size", _MAPPED_BYTES, permanent=True)


def locks_folder() -> Path:
    """Beside the database, so that all who share it share the locks."""
    return Path(database.obj.database).parent / "locks"


@contextmanager
def transaction() -> Iterator[None]:
    # A deferred transaction that reads and then writes fails at once if another process wrote.
    with database.atomic(lock_type="IMMEDIATE"):
        yield


@contextmanager
def consistent_view() -> Iterator[None]:
    """Reads inside it see one state of the database, and hold up no crawl."""
    with database.atomic():
        yield


def _migrate(path: Path) -> None:
    runner = Runner(database.obj, str(_MIGRATIONS))
    status = runner.status()
    if any(migration.path is None for migration in status):
        raise UserError(f"{path} was written by a newer version of listings. Upgrade to open it.")
    database.execute_sql("PRAGMA journal_mode = wal")
    if not all(migration.applied for migration in status):
        runner.up()
