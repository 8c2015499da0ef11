"""Putting a backup in the place of a SQLite database."""

import shutil
import sqlite3
from contextlib import suppress
from pathlib import Path

from listings.errors import UserError
from listings.store import backup_files
from listings.store.sqlite import inspection
from listings.store.sqlite.backup import copy_verified, unpacked
from listings.store.sqlite.database import Sqlite

# They hold part of the database.
_LOGS = ("wal", "journal")


def restore(backup: Path, path: Path) -> Path | None:
    """Returns where the replaced database is kept, if there was one."""
    if path.exists() and backup.samefile(path):
        raise UserError(f"{backup} is the database itself. Name a backup.")
    try:
        with Sqlite(path).alone(), backup_files.draft_in(path.resolve().parent) as draft:
            with unpacked(backup, draft.parent) as plain:
                inspection.check_at_rest(plain)
                copy_verified(plain, draft)
            kept = None
            if path.exists():
                kept = _keep(path)
                _take_over_access(draft, path)
            # If the process dies after this, the old log is recognised and never applied.
            backup_files.put_in_place(draft, path.resolve())
            for ending in (*_LOGS, "shm", "damaged"):
                inspection.beside(path, ending).unlink(missing_ok=True)
    except (OSError, sqlite3.Error) as error:
        raise UserError(f"Nothing was restored: {inspection.reason(error)}.") from None
    return kept


def _keep(path: Path) -> Path:
    """Byte for byte, since it may be damaged and yet hold what the backup lacks."""
    folder = path.parent / backup_files.BACKUPS
    kept = backup_files.dated_name(folder, f"{path.stem}-replaced", ".db")
    logs = {inspection.beside(path, end): inspection.beside(kept, end) for end in _LOGS}
    for original, copy in (logs | {path: kept}).items():
        if original.exists():
            with backup_files.new_file(copy) as draft:
                shutil.copyfile(original, draft)
    return kept


def _take_over_access(draft: Path, model: Path) -> None:
    """An administrator may be restoring the database of a service."""
    shutil.copymode(model, draft)
    with suppress(PermissionError, AttributeError):
        shutil.chown(draft, model.stat().st_uid, model.stat().st_gid)
