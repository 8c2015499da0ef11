"""`listings init`."""

import shlex
from contextlib import chdir
from importlib.resources import files
from pathlib import Path

import click

from listings import private_files
from listings.cli.settings import current_config
from listings.errors import UserError


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path), default=".")
@click.option("--afresh", is_flag=True, help="Start a new database in place of one that is lost.")
def init(folder: Path, afresh: bool) -> None:
    """Start a project in FOLDER, or here. Files that exist are left alone."""
    if afresh:
        if not folder.is_dir():
            raise UserError(f"There is no project in {folder}. Leave out --afresh to start one.")
        with chdir(folder):
            _start_afresh()
        return
    try:
        private_files.make_folder(folder / "data")
        for name in ("scrapy.cfg", "sources.yaml"):
            path = folder / name
            if path.exists():
                click.echo(f"Kept {path}", err=True)
            else:
                if name == "sources.yaml":
                    private_files.create(path)
                path.write_bytes((files("listings.cli") / "template" / name).read_bytes())
                click.echo(f"Created {path}", err=True)
    except OSError as error:
        raise UserError(f"Cannot write {error.filename}: {error.strerror}.") from None
    enter = "" if folder.samefile(".") else f"`cd {shlex.quote(str(folder))}`, "
    click.echo(
        f"Next: {enter}`listings add URL` with a search's address, then `listings run`.", err=True
    )


def _start_afresh() -> None:
    from listings.store import known_databases
    from listings.store.database import is_stored

    config = current_config()
    if is_stored(config.database):
        raise UserError("The database is there, and was left as it is. Move it away first.")
    try:
        known_databases.forget(config)
    except OSError as error:
        raise UserError(f"Cannot write {error.filename}: {error.strerror}.") from None
    click.echo("The next crawl starts a new database, with a silent baseline.", err=True)
