"""SQLite, where one process writes at a time and locks are files."""

import logging
import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import Any, NoReturn, Self

from filelock import FileLock, Timeout
from peewee import DatabaseError, OperationalError, PeeweeException, SqliteDatabase

from listings import private_files
from listings.errors import UserError
from listings.store import schema
from listings.store.sqlite import inspection
from listings.store.storable import storable_scalar

logger = logging.getLogger(__name__)

_MAPPED_BYTES = 2**31
_LARGEST_IDLE_LOG = 2**23
# Rewriting the file holds up every writer, and a larger one would outlast their patience.
_LARGEST_TO_REWRITE = 2**29
_SHARE_OF_GAPS = 0.015


class Sqlite(SqliteDatabase):
    def __init__(self, path: Path) -> None:
        pragmas = {
            "synchronous": "normal",
            "foreign_keys": 1,
            "journal_size_limit": _LARGEST_IDLE_LOG,
        }
        super().__init__(str(path), pragmas=pragmas, timeout=inspection.BUSY_SECONDS)
        self._path = path
        # Beside the database, so that all who share it share the locks.
        self._locks_folder = path.parent / "locks"
        self._use: SharedLock | None = None
        self._damage: str | None = None

    def open(self) -> None:
        if sqlite3.sqlite_version_info < (3, 35):
            raise UserError(f"SQLite must be 3.35 or later. Python has {sqlite3.sqlite_version}.")
        with self.inspected() as applied:
            for ending in ("", "-wal", "-shm", "-journal"):
                private_files.tighten(Path(f"{self._path.resolve()}{ending}"))
            if pending := schema.pending(applied):
                self._upgrade(pending[0], is_new=not applied)
            self.execute_sql("PRAGMA journal_mode = wal")

    @contextmanager
    def inspected(self) -> Iterator[set[str]]:
        """The migrations that it has had. From now until `release`, it cannot be replaced."""
        try:
            inspection.check_writable(self._path)
            with self._opening() as self._use:
                if self._use.try_to_own():
                    inspection.check_at_rest(self._path)
                self._use.share()
                yield inspection.applied_migrations(self._path)
        except OSError as error:
            folder = self._path.parent
            raise inspection.Unwritable(
                f"Cannot use the folder {folder}: {error.strerror}."
            ) from None
        except (PeeweeException, sqlite3.Error) as error:
            cause = inspection.reason(error)
            raise inspection.Unwritable(
                f"Cannot open the database {self._path}: {cause}."
            ) from None

    @contextmanager
    def alone(self) -> Iterator[None]:
        """No process has it open, and those that start wait."""
        with self._opening() as use, closing(use):
            if not use.try_to_own():
                raise UserError(
                    f"{self._path} is in use. Stop `listings watch`, `listings serve` and any "
                    "crawl, and try again."
                )
            yield

    def release(self) -> None:
        self.close()
        if self._use:
            self._use.close()

    @contextmanager
    def _opening(self) -> Iterator["SharedLock"]:
        private_files.make_folder(self._path.parent)
        private_files.make_folder(self._locks_folder)
        with FileLock(self._locks_folder / "schema.lock"):
            yield SharedLock(self._locks_folder / f"{self._path.name}.use")

    def _upgrade(self, first_pending: str, *, is_new: bool) -> None:
        from listings.store.sqlite.backup import back_up_before

        # SQLite gives its logs the mode of the database.
        private_files.create(self._path.resolve())
        backup = None if is_new else back_up_before(first_pending, self._path)
        try:
            self._migrate()
        finally:
            self.close()
        if backup:
            logger.warning("The database was upgraded. Its earlier state is kept as %s", backup)

    def _migrate(self) -> None:
        # Rebuilding a table would cascade. This cannot be set inside a transaction.
        self.pragma("foreign_keys", 0)
        with schema.upgrading(str(self._path)), self.writing():
            schema.migrate(self)
            self._complete_early_tables()

    def _complete_early_tables(self) -> None:
        """The first editions of two migrations lacked these."""
        if "quick_hash" not in {column.name for column in self.get_columns("page_state")}:
            self.execute_sql("ALTER TABLE page_state ADD COLUMN quick_hash TEXT")
        self.execute_sql(
            "CREATE VIRTUAL TABLE IF NOT EXISTS listing_vocabulary"
            " USING fts5vocab(listing_words, row)"
        )

    def cursor(self, named_cursor: Any = None) -> Any:
        if self._damage:
            raise DatabaseError(self._damage)
        cursor = self.connection().cursor(Cursor)  # type: ignore[no-untyped-call]
        cursor.fail = self._fail
        return cursor

    def rollback(self) -> None:
        """Also once damage has stopped every other statement."""
        self.connection().rollback()  # type: ignore[no-untyped-call]

    def _fail(self, error: sqlite3.DatabaseError) -> NoReturn:
        if inspection.is_damage(error) and not self._damage:
            self._damage = str(inspection.Damaged(self._path, error))
            inspection.note_damage(self._path, error)
            self._keep_log_apart()
        if isinstance(error, sqlite3.IntegrityError):
            raise error
        raise OperationalError(self._damage or inspection.reason(error)) from error

    def _keep_log_apart(self) -> None:
        """The last connection to close moves the log into the file, unless it only reads."""
        from ctypes import py_object, pythonapi

        with suppress(sqlite3.Error):
            reader = inspection.connect(self._path, "ro")
            # So it is never closed: Python ends its objects in no set order.
            pythonapi.Py_IncRef(py_object(reader))
            reader.execute("PRAGMA schema_version").fetchall()

    def execute_sql(self, sql: str, params: Any = None) -> Any:
        values = [storable_scalar(value) for value in params or ()]
        return super().execute_sql(sql, values)  # type: ignore[no-untyped-call]

    def map_into_memory(self) -> None:
        self.pragma("mmap_size", _MAPPED_BYTES, permanent=True)

    def close_gaps(self, gap_bytes: int) -> bool:
        """Rewrites the file if that is worth it and there is room for two copies."""
        size = self.pragma("page_count") * self.pragma("page_size")
        largest = min(shutil.disk_usage(self._path).free // 3, _LARGEST_TO_REWRITE)
        if gap_bytes < size * _SHARE_OF_GAPS or size > largest:
            return False
        self.execute_sql("VACUUM")
        return True

    def writing(self) -> AbstractContextManager[object]:
        # A deferred transaction that reads and then writes fails at once if another process wrote.
        return self.atomic(lock_type="IMMEDIATE")

    def viewing(self) -> AbstractContextManager[object]:
        return self.atomic()

    def lock_for_transaction(self, name: str) -> None:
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
        try:
            is_free = probe.try_acquire()
        except OSError:
            # No crawl runs on a disk that is read-only.
            return False
        probe.release()
        return not is_free


_ROWS_AT_ONCE = 256


def _reporting_failure(method: Callable[..., Any]) -> Callable[..., Any]:
    def call(cursor: "Cursor", *arguments: Any) -> Any:
        try:
            return method(cursor, *arguments)
        except sqlite3.DatabaseError as error:
            cursor.fail(error)

    return call


class Cursor(sqlite3.Cursor):
    fail: Callable[[sqlite3.DatabaseError], NoReturn]
    _execute = _reporting_failure(sqlite3.Cursor.execute)
    fetchone = _reporting_failure(sqlite3.Cursor.fetchone)
    fetchmany = _reporting_failure(sqlite3.Cursor.fetchmany)
    fetchall = _reporting_failure(sqlite3.Cursor.fetchall)

    def execute(self, sql: str, parameters: Any = (), /) -> Self:
        # A full disk ends the transaction by itself, and a second error would hide the first.
        if self.connection.in_transaction or not sql.startswith("ROLLBACK"):
            self._execute(sql, parameters)
        return self

    def __iter__(self) -> Iterator[Any]:  # type: ignore[override]
        while rows := self.fetchmany(_ROWS_AT_ONCE):
            yield from rows


class SharedLock:
    """A lock that many may share or one may own. SQLite's locks work so on every system."""

    def __init__(self, path: Path) -> None:
        self._file = sqlite3.connect(path, timeout=0, isolation_level=None, check_same_thread=False)

    def try_to_own(self) -> bool:
        try:
            self._file.execute("PRAGMA journal_mode = memory")
            self._file.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            return False
        return True

    def share(self) -> None:
        self._file.rollback()
        self._file.execute("BEGIN")
        self._file.execute("SELECT * FROM sqlite_master").fetchall()

    def close(self) -> None:
        self._file.close()
