"""Backups as files: their names, and writing one whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from filelock import FileLock

from listings.errors import UserError

BACKUPS = "backups"
_DRAFT = ".listings-backup.partial"
_LOCK = ".listings-backup.lock"


def dated_name(folder: Path, stem: str, suffix: str) -> Path:
    """One that is free."""
    start = f"{stem}-{datetime.now(UTC):%Y-%m-%d-%H%M%S}"
    paths = (folder / f"{start}{f'_{n}' if n > 1 else ''}{suffix}" for n in count(1))
    return next(path for path in paths if not path.exists())


@contextmanager
def new_file(path: Path) -> Iterator[Path]:
    """What is written to the draft gets the name once the block has ended well."""
    with draft_in(path.parent) as draft:
        if os.path.lexists(path):
            raise UserError(f"{path} exists already. Name another file, or remove it.")
        yield draft
        put_in_place(draft, path)


@contextmanager
def draft_in(folder: Path) -> Iterator[Path]:
    """A folder has one at a time, so what a killed process left is cleared by the next."""
    folder.mkdir(parents=True, exist_ok=True)
    draft = folder / _DRAFT
    with FileLock(folder / _LOCK):
        _remove(draft)
        try:
            # A database holds the key of the dashboard's feeds.
            draft.touch(mode=0o600)
            yield draft
        finally:
            _remove(draft)


def put_in_place(draft: Path, path: Path) -> None:
    """So that not even a power cut leaves half a file under the name."""
    with draft.open("rb+") as file:
        os.fsync(file.fileno())
    draft.replace(path)
    # Not every system can do that for a folder.
    with suppress(OSError):
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _remove(draft: Path) -> None:
    for path in draft.parent.glob(f"{draft.name}*"):
        path.unlink()
