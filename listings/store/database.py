"""The database of this process, SQLite or PostgreSQL: opening it, and transactions."""

import logging
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from peewee import PeeweeException, PostgresqlDatabase

from listings.config.settings import Config
from listings.errors import MissingExtra, UserError
from listings.store import known_databases, schema
from listings.store.backup_files import BACKUPS
from listings.store.models import database
from listings.store.privacy import protect
from listings.store.sqlite.database import Sqlite
from listings.store.sqlite.inspection import Unwritable

if TYPE_CHECKING:
    from listings.store.postgres.database import Postgres

logger = logging.getLogger(__name__)

# What the database raises when it cannot be used, such as on a full disk or a lost connection.
StoreError = PeeweeException


class Vanished(UserError):
    pass


def open_project_database(config: Config) -> None:
    protect(config)
    if is_known := known_databases.is_known(config):
        refuse_vanished(config)
    open_database(config.database, config.data_dir)
    if not is_known:
        known_databases.remember(config)


def open_for_reading(config: Config) -> None:
    """Also on a disk that is full or read-only, so that what is stored can be rescued."""
    try:
        open_project_database(config)
    except Unwritable as error:
        from listings.store.sqlite.rescue import ReadOnlySqlite

        assert isinstance(config.database, Path)
        database.obj.release()
        database.initialize(ReadOnlySqlite(config.database))
        try:
            database.obj.open()
        except (OSError, sqlite3.Error):
            raise error from None
        logger.warning("%s It is only read.", error)


def is_stored(location: Path | str) -> bool:
    if isinstance(location, Path):
        try:
            # SQLite's own checks speak for a file that has been emptied, but has kept its log.
            return any(path.stat().st_size for path in (location, Path(f"{location}-wal")))
        except FileNotFoundError:
            return False
        except OSError as error:
            raise UserError(f"Cannot use the folder {location.parent}: {error.strerror}.") from None
    with closing(postgres_at(location)) as server:
        return bool(schema.applied_to(server))


def refuse_vanished(config: Config) -> None:
    """A new one would take everything on offer for a baseline, and its backups replace the real."""
    location = config.database
    if not is_stored(location) and known_databases.is_known(config):
        name = location if isinstance(location, Path) else "at LISTINGS_DATABASE_URL"
        raise Vanished(
            f"This project's database {name} is missing or empty. Is its disk mounted? "
            "`listings restore FILE` puts a backup in its place, and `listings init --afresh` "
            "starts again without its history."
        )


def open_database(location: Path | str, data_dir: Path | None = None) -> None:
    """Make a file or a URL the database of this process, creating or migrating it as needed.

    Before a migration, SQLite's is backed up beside itself, and PostgreSQL's into `data_dir`.
    """
    earlier = database.obj
    opened = Sqlite(location) if isinstance(location, Path) else postgres_at(location)
    if earlier is not None:
        earlier.close()
    database.initialize(opened)
    try:
        if isinstance(opened, Sqlite):
            opened.open()
        else:
            opened.open(data_dir and data_dir / BACKUPS)
    finally:
        # Not sooner, since other threads may still have the file open.
        if earlier is not None:
            earlier.release()


def postgres_at(url: str) -> "Postgres":
    try:
        from listings.store.postgres.database import Postgres
    except ImportError:
        raise MissingExtra("PostgreSQL", "postgres") from None
    return Postgres(url)


def is_postgres() -> bool:
    return isinstance(database.obj, PostgresqlDatabase)


def is_deadlock(error: Exception) -> bool:
    """PostgreSQL has undone the transaction, which may be tried again."""
    return getattr(getattr(error, "orig", None), "sqlstate", None) == "40P01"


def reconnect() -> None:
    """If this thread's connection was lost, its next query makes a new one. It never raises.

    Call it outside transactions. Locks were lost with the connection, so queries go on failing
    until the thread has released each of its `Lock`s.
    """
    database.obj.drop_lost_connection()


def disconnect() -> None:
    """For a thread that lives on without using the database."""
    database.close()


def map_into_memory() -> None:
    """For a process that reads much. SQLite's own cache is emptied whenever a crawl writes."""
    database.obj.map_into_memory()


@contextmanager
def transaction(*, within_host: bool = False) -> Iterator[None]:
    """Transactions take turns, so each decides on what the one before it wrote.

    One that is `within_host` touches only rows that its job's host lock guards. On PostgreSQL it
    needs no turn, and runs beside the others.
    """
    with database.obj.writing():
        if not within_host:
            lock_for_transaction("shared rows")
        yield


def lock_for_transaction(name: str) -> None:
    """Inside a transaction: others that ask for this name wait until it has ended."""
    database.obj.lock_for_transaction(name)


@contextmanager
def consistent_view() -> Iterator[None]:
    """Reads inside it see one state of the database, and hold up no crawl."""
    with database.obj.viewing():
        yield
