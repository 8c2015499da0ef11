"""`listings rename`."""

import shlex

import click

from listings.cli.existing_database import open_stored
from listings.cli.settings import current_config
from listings.cli.source_options import source_from
from listings.cli.tables import note
from listings.config.source_editing import renaming_source
from listings.config.sources import SourcesFile
from listings.errors import UserError
from listings.phrases import right_name
from listings.runtime import checks
from listings.runtime.source_changes import follow_sources, without_crawls
from listings.store import known_sources, source_rows
from listings.store.database import transaction


@click.command()
@click.argument("old")
@click.argument("new")
def rename(old: str, new: str) -> None:
    """Give a source another id. It keeps its history, its rules and what it was taught."""
    config = current_config()
    file = SourcesFile(config.sources)
    new = source_from(id=new, url="https://id.example/").id
    listed = [source.id for source in file.sources]
    is_stored = open_stored(config)
    known = list(known_sources.by_id()) if is_stored else []
    if old not in listed and old not in known:
        advice = right_name(old, dict.fromkeys([*listed, *known]))
        if new in listed:
            advice = f"If you changed its id to {new!r} by hand, its history has followed."
        raise UserError(f"There is no source {old!r}. {advice}")
    if old in listed and new in listed:
        raise UserError(f"There already is a source {new!r}. Choose another id.")
    if not is_stored:
        with renaming_source(file, old, new):
            checks.rename({old: new}, config)
    else:
        if old in listed:
            follow_sources(file, config, config.lock_wait_seconds)
        # The locks outlast the edit, or a crawl could take the old file for a rename by hand.
        with without_crawls({old, new}, config.lock_wait_seconds), renaming_source(file, old, new):
            _rename_history(old, new)
        checks.rename({old: new}, config)
    note(f"Renamed {old!r} to {new!r}. Change the id in any feed address or script that has it.")


def _rename_history(old: str, new: str) -> None:
    with transaction():
        if known_sources.has_history(new):
            raise UserError(
                f"A history is stored under the id {new!r} already. Choose another id, "
                f"or delete that history with `listings forget {shlex.quote(new)}`."
            )
        source_rows.rename(old, new)
