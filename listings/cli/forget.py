"""`listings forget`."""

import asyncio
import shutil
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime

import click

from listings.cli.existing_database import open_stored
from listings.cli.settings import current_config
from listings.cli.tables import note
from listings.config.settings import Config
from listings.config.sources import Source, SourcesFile
from listings.errors import UserError
from listings.items import DISCOVERY, JOBS
from listings.phrases import counted, right_name
from listings.runtime import checks
from listings.runtime.host_lock import HostLock
from listings.runtime.queries import forgetting
from listings.runtime.source_changes import BeingCrawled, without_crawls
from listings.store import known_sources, runs
from listings.store.database import transaction
from listings.urls import file_name


@click.command()
@click.argument("name", metavar="ID")
@click.option("--yes", "-y", is_flag=True, help="Do not ask.")
def forget(name: str, yes: bool) -> None:
    """Delete for good what is stored of one source alone, after showing how much that is."""
    config = current_config()
    is_stored = open_stored(config)
    known = known_sources.by_id() if is_stored else {}
    names = [*known, *runs.spiders()] if is_stored else []
    if name not in names:
        advice = f" {right_name(name, names)}" if names else ""
        raise UserError(f"Nothing is stored of a source {name!r}.{advice}")
    if name in known and not known[name].is_watched:
        _refuse_if_named(name, config)
    own = forgetting.belongings(name)
    _show(name, own)
    if not yes:
        _ask()
    wait = config.lock_wait_seconds
    sites = own.sites if name in known else []
    with without_crawls([name], wait), _holding(sites, name, wait), transaction():
        if name not in known and runs.is_spider_running(name):
            raise BeingCrawled(name)
        forgetting.forget(name, datetime.now(UTC))
    others = {file_name(other) for other in names if other != name}
    _delete_files(name, config, is_name_shared=file_name(name) in others)
    note(f"Forgot {name!r}. Backups from before now still have it.")
    if name in known and known[name].is_watched:
        note(f"It is still in {config.sources}, so its next crawl is a new baseline.")


def _refuse_if_named(name: str, config: Config) -> None:
    """Afterwards its name in a rule would look like a slip, which stops crawls."""
    file = SourcesFile(config.sources)
    is_listed = any(source.id == name for source in file.sources)
    for index, rule in enumerate(file.alerts):
        if rule.enabled and name in (rule.sources or ()) and not is_listed:
            problem = f"still names {name!r}. Remove it there first."
            raise file.yaml.mistake(("alerts", index, "sources"), problem)


def _show(name: str, own: forgetting.Belongings) -> None:
    amounts = {
        "listing": len(own.listings),
        "price": own.prices,
        "event": len(own.events),
        "change": len(own.changes),
        "run": own.runs,
    }
    listed = ", ".join(counted(count, noun) for noun, count in amounts.items() if count)
    note(f"This deletes what belongs to {name!r} alone: {listed or 'nothing but its name'}.")
    if own.starred:
        note(f"You have starred {own.starred} of those listings.")
    if own.shared_listings:
        note(
            f"Kept, since other sources show them: {counted(len(own.shared_listings), 'listing')}."
        )


def _ask() -> None:
    try:
        is_sure = click.confirm("Delete that for good?", err=True)
    except click.Abort:
        is_sure = False
    if not is_sure:
        raise click.ClickException("Nothing was deleted. To delete without being asked, add --yes.")


@contextmanager
def _holding(sites: Collection[str], name: str, wait_seconds: float) -> Iterator[None]:
    """Another source's crawl there may be meeting these listings. It gives way between pages."""
    with ExitStack() as held:
        for site in sorted(sites):
            lock = HostLock(Source.model_construct(id=name, url=f"//{site}"), DISCOVERY, 0)
            held.callback(lock.leave)
            if not asyncio.run(lock.take_host(wait_seconds)):
                raise BeingCrawled(site)
        yield


def _delete_files(name: str, config: Config, *, is_name_shared: bool) -> None:
    """Its profile stays, since the user may have written it."""
    checks.forget(name, config)
    if is_name_shared:
        return
    for job in JOBS:
        (config.data_dir / "broken" / f"{file_name(name)}-{job}.html").unlink(missing_ok=True)
    for folder in config.data_dir.glob(f"logs/run-*/{file_name(name)}"):
        shutil.rmtree(folder, ignore_errors=True)
