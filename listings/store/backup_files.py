"""Backups as files: their names, and writing one whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from uuid import uuid4

from listings import private_files
from listings.errors import UserError

BACKUPS = "backups"
_DRAFT = ".listings-partial-"
# A draft that was not written to for so long was left by a process that was killed.
_SECONDS_UNTIL_ABANDONED = 6 * 3600


def dated_name(folder: Path, stem: str, suffix: str) -> Path:
    """One that is free."""
    start = f"{stem}-{datetime.now(UTC):%Y-%m-%d-%H%M%S}"
    paths = (folder / f"{start}{f'_{n}' if n > 1 else ''}{suffix}" for n in count(1))
    return next(path for path in paths if not path.exists())


@contextmanager
def new_file(path: Path) -> Iterator[Path]:
    """What is written to the draft gets the name once the block has ended well."""
    refuse_taken(path)
    with draft_in(path.parent) as draft:
        yield draft
        publish(draft, path, is_dated=False)


def publish(draft: Path, path: Path, *, is_dated: bool) -> Path:
    """Gives a finished draft its name. A dated one that another process has taken gets a number."""
    _flush(draft)
    stem, dot, suffix = path.name.partition(".")
    for number in count(2):
        with suppress(FileExistsError):
            _name(draft, path)
            break
        if not is_dated:
            refuse_taken(path)
        path = path.with_name(f"{stem}_{number}{dot}{suffix}")
    _flush_folder(path.parent)
    return path


def _name(draft: Path, path: Path) -> None:
    try:
        # Unlike renaming, it fails if the name was taken in the meantime.
        os.link(draft, path)
    except OSError:
        if os.path.lexists(path):
            raise FileExistsError(path) from None
        draft.rename(path)


@contextmanager
def draft_in(folder: Path) -> Iterator[Path]:
    """An empty file that only its owner can read, since a database holds the dashboard's key."""
    private_files.make_folder(folder)
    draft = folder / f"{_DRAFT}{uuid4().hex}"
    try:
        draft.touch(mode=0o600)
        # By the disk's own clock, which for a network share is another machine's.
        now = draft.stat().st_mtime
        for earlier in folder.glob(f"{_DRAFT}*"):
            with suppress(OSError):
                if now - earlier.stat().st_mtime > _SECONDS_UNTIL_ABANDONED:
                    earlier.unlink()
        yield draft
    finally:
        for leftover in folder.glob(f"{draft.name}*"):
            leftover.unlink()


def put_in_place(draft: Path, path: Path) -> None:
    _flush(draft)
    draft.replace(path)
    _flush_folder(path.parent)


def refuse_taken(path: Path) -> None:
    if os.path.lexists(path):
        raise UserError(f"{path} exists already. Name another file, or remove it.")


def _flush(draft: Path) -> None:
    """So that not even a power cut leaves half a file under the name."""
    with draft.open("rb+") as file:
        os.fsync(file.fileno())


def _flush_folder(folder: Path) -> None:
    """Not every system can."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
