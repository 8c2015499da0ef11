"""A command that runs for months starts itself again when the code or the schema has changed."""

import logging
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import listings
from listings.store import schema
from listings.store.database import StoreError, is_postgres, reconnect
from listings.store.models import database

logger = logging.getLogger(__name__)

# It holds the version, so every release and every installation writes it anew.
_VERSION_FILE = Path(listings.__file__)
_SECONDS_BETWEEN_CHECKS = 3
_CHECKS_WHILE_INSTALLING = 100


@contextmanager
def restarting_on_upgrade() -> Iterator[None]:
    """Around work that SIGTERM ends cleanly, once the database is open.

    If only the database is newer, the new process refuses it, and exits with that reason.
    """
    installed, migrations = _written_at(_VERSION_FILE), set(schema.names())
    file = _database_file()
    has_ended, is_outdated = threading.Event(), threading.Event()

    def keep_checking() -> None:
        while not has_ended.wait(_SECONDS_BETWEEN_CHECKS):
            is_replaced = _database_file() not in (file, None)
            if (
                is_replaced
                or _written_at(_VERSION_FILE) != installed
                or _applied_migrations() - migrations
            ):
                logger.warning("listings or its database was upgraded or replaced. Starting again")
                is_outdated.set()
                os.kill(os.getpid(), signal.SIGTERM)
                return

    threading.Thread(target=keep_checking, daemon=True).start()
    try:
        yield
    finally:
        has_ended.set()
        # Also after an error, since old code that imports new modules may fail in any way.
        if is_outdated.is_set():
            _wait_for_installation()
            os.execv(sys.executable, [sys.executable, *sys.orig_argv[1:]])


def _database_file() -> int | None:
    """After one has vanished, this process would go on reading it while crawls use the next."""
    with suppress(OSError):
        if not is_postgres() and (found := Path(database.obj.database).stat()).st_size:
            return found.st_ino
    return None


def _applied_migrations() -> set[str]:
    try:
        return schema.applied_to(database.obj)
    except StoreError:
        reconnect()
        return set()


def _wait_for_installation() -> None:
    """pip deletes the old files, and then writes the new ones one by one."""
    before = None
    for _ in range(_CHECKS_WHILE_INSTALLING):
        with suppress(OSError):
            files = {path: _written_at(path) for path in _VERSION_FILE.parent.rglob("*.py")}
            if files and files == before:
                return
            before = files
        time.sleep(_SECONDS_BETWEEN_CHECKS)


def _written_at(path: Path) -> int | None:
    try:
        return path.stat().st_mtime_ns
    except OSError:
        return None
