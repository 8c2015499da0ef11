"""Backups of a PostgreSQL database, which pg_dump makes."""

import logging
import os
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path

from psycopg.conninfo import make_conninfo

from listings.errors import UserError
from listings.store import backup_files

logger = logging.getLogger(__name__)

_PROGRAMS = ("pg_dump", "pg_restore")


def dump(options: Mapping[str, str], target: Path, *, is_dated: bool = False) -> Path:
    """Returns the name that it got."""
    if not all(map(shutil.which, _PROGRAMS)):
        raise UserError(
            "PostgreSQL is backed up with pg_dump and pg_restore, which are not installed here. "
            "Install PostgreSQL's client programs, or run pg_dump on the server."
        )
    public = dict(options)
    # Other users of a machine can read a command line.
    secret = {"PGPASSWORD": public.pop("password")} if "password" in public else {}
    database = f"--dbname={make_conninfo('', **public)}"
    try:
        if not is_dated:
            backup_files.refuse_taken(target)
        with backup_files.draft_in(target.parent) as draft:
            _run(
                "pg_dump", "--format=custom", "--no-password", f"--file={draft}", database, **secret
            )
            # It reads and unpacks every row.
            _run("pg_restore", f"--file={os.devnull}", str(draft.absolute()))
            return backup_files.publish(draft, target, is_dated=is_dated)
    except OSError as error:
        raise UserError(f"No backup was written to {target}: {error.strerror}.") from None


def dump_before(migration: str, options: Mapping[str, str], folder: Path) -> None:
    """A machine without a fitting pg_dump may still upgrade: the server has its own backups."""
    stem = f"listings-before-{migration[:4]}"
    target = backup_files.dated_name(folder, stem, ".dump")
    earlier = sorted(folder.glob(f"{stem}-*.dump"))
    try:
        dump(options, target)
    except UserError as error:
        logger.warning("The database is upgraded without a backup. %s", error)
        return
    # A migration that fails under cron is tried all day. The first and the latest dump stay.
    for surplus in earlier[1:]:
        surplus.unlink()
    logger.warning("The database is upgraded. Its earlier state is kept as %s", target)


def _run(*command: str, **variables: str) -> None:
    ended = subprocess.run(
        command, env=os.environ | variables, capture_output=True, text=True, errors="replace"
    )
    if ended.returncode:
        cause = " ".join(ended.stderr.split()) or f"{command[0]} ended with {ended.returncode}"
        raise UserError(f"No backup was written: {cause}")
