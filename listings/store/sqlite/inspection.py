"""Looking at a SQLite file without altering it: whether it is whole, ours, and not too new."""

import os
import sqlite3
import stat
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from listings.errors import UserError
from listings.store import schema

BUSY_SECONDS = 60
# A larger file is checked only as it is read, or every command would start slowly.
CHECKED_UP_TO_BYTES = 4 * 2**20
_MAGIC = b"SQLite format 3\0"
_HEADER_BYTES = 100
_DAMAGE_CODES = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class Damaged(UserError):
    def __init__(self, path: Path, cause: object) -> None:
        super().__init__(
            f"{path} is damaged ({' '.join(str(cause).split())}), and was left as it is. "
            "`listings restore FILE` puts a sound backup in the database's place."
        )


class Unwritable(UserError):
    """The database may yet be read."""


def beside(path: Path, ending: str) -> Path:
    """SQLite keeps its own files next to the real one, not next to a link to it."""
    return Path(f"{path.resolve()}-{ending}")


def is_damage(error: sqlite3.Error) -> bool:
    return _code(error) in _DAMAGE_CODES


def reason(error: Exception) -> str:
    if isinstance(error, OSError):
        return error.strerror or str(error)
    return f"{error} (the disk may be full)" if _code(error) == sqlite3.SQLITE_IOERR else str(error)


def note_damage(path: Path, cause: object) -> None:
    """From now on, whoever opens it checks all of it first."""
    with suppress(OSError):
        beside(path, "damaged").write_text(f"{cause}\n", encoding="utf-8")


def connect(path: Path, mode: str) -> sqlite3.Connection:
    address = f"{path.resolve().as_uri()}?mode={mode}"
    return sqlite3.connect(address, uri=True, timeout=BUSY_SECONDS, isolation_level=None)


def connect_without_writing(path: Path) -> sqlite3.Connection:
    """Readers of a write-ahead log share an index, which is a file that needs room too."""
    if not _size(beside(path, "wal")):
        connection = connect(path, "ro&immutable=1")
    else:
        connection = connect(path, "ro")
        try:
            connection.execute("PRAGMA schema_version")
        except sqlite3.OperationalError:
            connection.close()
            # Without the index there is no writer either. This keeps one in memory.
            connection = connect(path, f"ro&vfs={'win32' if os.name == 'nt' else 'unix'}-none")
            connection.execute("PRAGMA locking_mode = exclusive")
    connection.execute("PRAGMA temp_store = memory")
    return connection


def check_writable(path: Path) -> None:
    """SQLite's own files copy the database's mode, and keep it once the database is mended."""
    if not path.exists():
        return
    for file in (path, path.resolve().parent, beside(path, "wal"), beside(path, "shm")):
        if file.name.endswith(("-wal", "-shm")) and not os.access(file, os.W_OK):
            with suppress(OSError):
                file.chmod(stat.S_IMODE(path.stat().st_mode))
        if not os.access(file, os.W_OK) and file.exists():
            raise Unwritable(
                f"Cannot write to {file}: it or its disk is read-only for this user. "
                "Check its owner, or try `chmod u+w`."
            )


@contextmanager
def reading(path: Path, *, without_writing: bool = False) -> Iterator[sqlite3.Connection]:
    """A writer that closes moves the log into the file. A reader would leave a new log behind."""
    mode = "ro" if _size(beside(path, "wal")) else "rw"
    try:
        connection = connect_without_writing(path) if without_writing else connect(path, mode)
        with closing(connection):
            yield connection
    except sqlite3.DatabaseError as error:
        if is_damage(error):
            raise Damaged(path, error) from None
        raise


def check_at_rest(path: Path) -> None:
    """For what SQLite would overlook, or make worse.

    Only while nothing has the file open: closing it drops all of a process's locks on it.
    """
    if not path.is_file():
        return
    with path.open("rb") as file:
        header = file.read(_HEADER_BYTES)
    log = beside(path, "wal")
    if header and not header.startswith(_MAGIC):
        raise Damaged(path, "it is not a database")
    if len(header) < _HEADER_BYTES:
        if header or _size(log):
            raise Damaged(path, "it is cut short")
    elif not _size(log):
        page_size = int.from_bytes(header[16:18], "big")
        if _size(path) % (page_size if page_size > 1 else 2**16) and not _is_mid_write(path):
            raise Damaged(path, "it is cut short")
    elif header[18] == 1:
        # The file keeps no log, as backups do not. SQLite would apply this one to it all the same.
        raise UserError(
            f"{log} is the log of another database than {path}, and would damage it. "
            "If you copied a backup here, move that log away."
        )


def applied_migrations(path: Path) -> set[str]:
    """Raises UserError for a file that must not be written to."""
    if not path.exists():
        return set()
    with reading(path) as connection:
        applied = migrations_in(connection, path)
        if (note := beside(path, "damaged")).exists():
            verify(connection, path)
            note.unlink()
        elif _size(path) <= CHECKED_UP_TO_BYTES:
            verify(connection, path, "quick_check")
    return applied


def migrations_in(connection: sqlite3.Connection, path: Path) -> set[str]:
    """Raises UserError if another program, or a later version, made the database."""
    names = {name for (name,) in connection.execute("SELECT tbl_name FROM sqlite_master")}
    columns = {row[1] for row in connection.execute(f"PRAGMA table_info({schema.HISTORY_TABLE})")}
    history = f"SELECT name FROM {schema.HISTORY_TABLE}"
    applied = {name for (name,) in connection.execute(history)} if "name" in columns else set()
    is_empty = not names or (names == {schema.HISTORY_TABLE} and "name" in columns and not applied)
    if not is_empty and schema.names()[0] not in applied:
        raise UserError(f"{path} is another program's database, and was left as it is.")
    schema.refuse_newer(applied, str(path))
    return applied


def verify(connection: sqlite3.Connection, path: Path, check: str = "integrity_check") -> None:
    (finding,) = connection.execute(f"PRAGMA {check}(1)").fetchone()
    if finding != "ok":
        raise Damaged(path, finding.removeprefix("*** in database main ***"))


def _is_mid_write(path: Path) -> bool:
    """SQLite undoes such a write when it opens the file."""
    return _size(beside(path, "journal")) > 0


def _code(error: Exception) -> int:
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except FileNotFoundError:
        return 0
