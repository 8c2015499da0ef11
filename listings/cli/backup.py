"""`listings backup`."""

import os
from contextlib import closing, suppress
from pathlib import Path

import click

from listings.cli.settings import current_config
from listings.config.settings import Config, project_folder
from listings.errors import UserError
from listings.store.backup_files import BACKUPS, dated_name
from listings.store.database import postgres_at, refuse_vanished
from listings.store.sqlite.backup import back_up
from listings.store.sqlite.database import Sqlite
from listings.store.sqlite.inspection import Unwritable


@click.command()
@click.argument("file", required=False)
def backup(file: str | None) -> None:
    """Copy the database to FILE, or into a folder. It is safe during a crawl.

    The copy is compressed with gzip, unless FILE ends in .db, .sqlite or .sqlite3.
    """
    config = current_config()
    refuse_vanished(config)
    location = config.database
    place = Path(file).expanduser() if file else _usual_folder(config)
    if is_dated := not file or file.endswith(("/", os.sep)) or place.is_dir():
        place = dated_name(place, "listings", ".db.gz" if isinstance(location, Path) else ".dump")
    if isinstance(location, Path):
        click.echo(_copy_sqlite(location, place, is_dated))
    else:
        click.echo(_dump_postgres(location, place, is_dated))


def _usual_folder(config: Config) -> Path:
    usual = config.data_dir / BACKUPS
    existing = next(folder for folder in (usual, *usual.parents) if folder.exists())
    if os.access(existing, os.W_OK):
        return usual
    click.echo(f"{existing} is read-only, so the backup goes to the project's folder.", err=True)
    return project_folder()


def _copy_sqlite(path: Path, target: Path, is_dated: bool) -> Path:
    """As it is, without migrating it."""
    if not path.exists():
        raise UserError(f"There is nothing to back up: there is no {path}.")
    if str(target.resolve()).removeprefix(str(path.resolve())) in ("-wal", "-shm", "-journal"):
        raise UserError(f"SQLite needs the name {target} for itself. Name another file.")
    database, is_writable = Sqlite(path), False
    try:
        with suppress(Unwritable), database.inspected():
            is_writable = True
        return back_up(path, target, is_dated=is_dated, without_writing=not is_writable)
    except Unwritable as error:
        raise UserError(
            f"{error} Name a folder on another disk: `listings backup FOLDER/`."
        ) from None
    finally:
        database.release()


def _dump_postgres(url: str, target: Path, is_dated: bool) -> Path:
    with closing(postgres_at(url)) as database:
        # It needs the extra, for which the line above has checked.
        from listings.store.postgres.backup import dump

        return dump(database.options, target, is_dated=is_dated)
