"""Ids of changes, which readers resume from, and which must therefore never be given twice.

A restored database cannot know how far its original went on counting. So a database records the
place where it counts: its file's inode, or its server and table. Anywhere else it is a copy, and
goes on from the time in milliseconds, which no count has reached.
"""

import sqlite3
from datetime import UTC, datetime
from pathlib import Path

from listings.errors import UserError
from listings.store.database import is_postgres
from listings.store.models import database
from listings.store.statements import highest_deleted, run

TABLE = "change_numbering"

_POSTGRES_PLACE = (
    "SELECT system_identifier || ' ' || 'change'::regclass::oid FROM pg_control_system()"
)


class UnknownChange(UserError):
    """A reader would skip every change up to the id that it resumes from."""


def skip_lost(now: datetime) -> int | None:
    """The next id if this is a copy, which it then no longer is. Call it in the changes' turn."""
    if not is_copy():
        return None
    first = _last_possible(now) + 1
    run(f"DELETE FROM {TABLE}")
    run(f"INSERT INTO {TABLE} VALUES (?)", _place())
    if is_postgres():
        run("SELECT setval(pg_get_serial_sequence('change', 'id'), ?)", first)
    return first


def check_resumable(after: int) -> None:
    last = _last_stored()
    if after > last and not (is_copy() and after <= _last_possible(datetime.now(UTC))):
        raise UnknownChange(
            f"This database has had no change {after}: its last is {last}. The id is from another "
            "database, or from before this one was replaced. Read the changes again from the start."
        )


def is_copy() -> bool:
    return not run(f"SELECT 1 FROM {TABLE} WHERE place = ?", _place()).fetchone()


def mark_as_copy(backup: sqlite3.Connection) -> None:
    """Put back by hand, it may get the very inode that its original had."""
    if backup.execute("SELECT 1 FROM sqlite_master WHERE name = ?", [TABLE]).fetchone():
        with backup:
            backup.execute(f"DELETE FROM {TABLE}")


def _place() -> str:
    if is_postgres():
        return str(run(_POSTGRES_PLACE).fetchone()[0])
    return str(Path(database.obj.database).stat().st_ino)


def _last_stored() -> int:
    stored = int(run("SELECT coalesce(max(id), 0) FROM change").fetchone()[0])
    return max(stored, highest_deleted("change"))


def _last_possible(now: datetime) -> int:
    return max(_last_stored(), int(now.timestamp() * 1000))
