"""`listings watch`."""

import asyncio
from contextlib import closing

import click

from listings.cli.settings import overrides
from listings.cli.unattended import prepare
from listings.scheduling.processes import Processes
from listings.scheduling.scrapyd import Scrapyd
from listings.scheduling.watch import Launcher
from listings.scheduling.watch import watch as keep_watching
from listings.scheduling.watcher import Watcher


@click.command()
@click.option("--scrapyd", metavar="URL", help="Have this scrapyd run the crawls.")
def watch(scrapyd: str | None) -> None:
    """Keep running the jobs that are due, until stopped."""
    config = prepare()
    launcher: Launcher = (
        Processes(overrides()) if scrapyd is None else Scrapyd(scrapyd, overrides())
    )
    with closing(Watcher(config)) as watcher:
        asyncio.run(keep_watching(watcher, launcher))
