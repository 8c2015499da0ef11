"""Copies of a SQLite database that may be in use."""

import filecmp
import glob
import gzip
import shutil
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from listings.errors import UserError
from listings.store import backup_files, change_ids
from listings.store.sqlite import inspection

_DATABASE_SUFFIXES = (".db", ".sqlite", ".sqlite3")
_GZIP_MAGIC = b"\x1f\x8b"


def back_up(
    path: Path, target: Path, *, is_dated: bool = False, without_writing: bool = False
) -> Path:
    """Compressed, unless its name says that it is a database. Returns the name that it got."""
    try:
        with backup_files.draft_in(target.parent) as draft:
            if not is_dated:
                backup_files.refuse_taken(target)
            copy_verified(path, draft, without_writing=without_writing)
            if target.suffix.lower() in _DATABASE_SUFFIXES:
                return backup_files.publish(draft, target, is_dated=is_dated)
            with backup_files.draft_in(target.parent) as packed:
                _compress(draft, packed)
                return backup_files.publish(packed, target, is_dated=is_dated)
    except inspection.Damaged as damage:
        inspection.note_damage(path, damage)
        raise
    except (OSError, sqlite3.Error) as error:
        cause = inspection.reason(error)
        raise inspection.Unwritable(f"No backup was written to {target}: {cause}.") from None


def back_up_before(migration: str, path: Path) -> Path:
    """A migration that fails under cron is tried all day, so equal backups are kept once."""
    folder, stem = path.parent / backup_files.BACKUPS, f"{path.stem}-before-{migration[:4]}"
    earlier = list(folder.glob(f"{glob.escape(stem)}-*.db"))
    # Not compressed, so that the earlier version can restore it.
    target = back_up(path, backup_files.dated_name(folder, stem, ".db"), is_dated=True)
    for twin in earlier:
        if filecmp.cmp(twin, target, shallow=False):
            target.unlink()
            return twin
    return target


@contextmanager
def unpacked(backup: Path, folder: Path) -> Iterator[Path]:
    """The backup itself, or for a compressed one a draft in the folder."""
    with backup.open("rb") as file:
        is_compressed = file.read(len(_GZIP_MAGIC)) == _GZIP_MAGIC
    if not is_compressed:
        yield backup
        return
    with backup_files.draft_in(folder) as draft:
        try:
            with gzip.open(backup) as packed, draft.open("wb") as plain:
                shutil.copyfileobj(packed, plain)
            yield draft
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise inspection.Damaged(backup, error) from None
        except UserError as error:
            raise UserError(str(error).replace(str(draft), str(backup))) from None


def _compress(plain: Path, target: Path) -> None:
    # Without the draft's name, which `gunzip -N` would give the database.
    with (
        plain.open("rb") as source,
        target.open("wb") as file,
        gzip.GzipFile("", "wb", 6, file) as packed,
    ):
        shutil.copyfileobj(source, packed)


def copy_verified(path: Path, draft: Path, *, without_writing: bool = False) -> None:
    """One state of the database, as a single file. It holds up no writer."""
    with (
        inspection.reading(path, without_writing=without_writing) as source,
        closing(inspection.connect(draft, "rw")) as copy,
    ):
        if not inspection.migrations_in(source, path):
            raise UserError(f"Nothing is stored in {path}.")
        copy.execute("PRAGMA journal_mode = off")
        source.backup(copy)
        copy.execute("PRAGMA journal_mode = delete")
        inspection.verify(copy, path)
        change_ids.mark_as_copy(copy)
