"""`listings demo`."""

from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import click

from listings.cli.settings import current_settings
from listings.crawl.wording import describe_finding
from listings.items import ChangeKind
from listings.store import changes, listings, reports

if TYPE_CHECKING:
    from listings.demo.story import Story


@click.command()
def demo() -> None:
    """Play a few days of a simulated portal through the real spiders, offline."""
    # Only the demo needs a clock that it can move.
    from listings.demo.story import DAYS, Story

    settings = current_settings(LOG_LEVEL="WARNING")
    with TemporaryDirectory(prefix="listings-demo-", ignore_cleanup_errors=True) as folder:
        story = Story(Path(folder))
        click.echo(f"Playing {DAYS} days of a simulated portal through the spiders…", err=True)
        if not story.play(settings):
            raise click.ClickException("The demo was stopped, or one of its runs failed.")
        _print_changes(story)
        _print_totals(story)


def _print_changes(story: "Story") -> None:
    baseline = sum(change.baseline for change in reports.changes())
    click.echo(f"\nDay 1\n  baseline: {baseline} found, and none reported as news")
    last_day = 1
    for change in reports.changes():
        if not change.baseline and change.listing_id:
            day = (change.at - story.start).days + 1
            if day != last_day:
                click.echo(f"Day {day}")
                last_day = day
            title = listings.get(change.listing_id).title
            click.echo(f"  {describe_finding(changes.finding(change), title)}")


def _print_totals(story: "Story") -> None:
    found = Counter(
        (ChangeKind(change.kind), listings.get(change.listing_id).external_id or "")
        for change in reports.changes()
        if not change.baseline and change.listing_id
    )
    truth = Counter(story.market.history)
    click.echo(
        f"\nThe portal made {truth.total()} changes: {(found & truth).total()} were found, "
        f"{(truth - found).total()} missed, and {(found - truth).total()} false ones reported."
    )
    runs = list(reports.runs())
    skipped = sum(run.unchanged_pages for run in runs)
    pages = skipped + sum(run.processed_pages for run in runs)
    click.echo(
        f"{len(runs)} runs made {sum(run.requests for run in runs):,} requests. {skipped:,} of "
        f"{pages:,} pages ({skipped / max(pages, 1):.0%}) were skipped as unchanged, "
        "though their tokens and counters differed on every load."
    )
