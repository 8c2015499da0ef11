"""`listings status`."""

from datetime import UTC, datetime

import click

from listings.cli.settings import current_config
from listings.cli.tables import print_table
from listings.crawl.wording import counted, describe_tally
from listings.items import RunStatus
from listings.sources import Source, SourcesFile
from listings.spiders import JOBS
from listings.store import progress, reports, runs
from listings.store.database import open_database
from listings.store.models import Run


@click.command()
def status() -> None:
    """Show each source's health and its latest runs."""
    config = current_config()
    sources = SourcesFile(config.sources).sources
    has_database = config.database_path.exists()
    if has_database:
        open_database(config.database_path)
    if not sources:
        click.echo(f"There are no sources in {config.sources} yet.")
    for source in sources:
        latest = [run for job in JOBS if has_database and (run := runs.latest(source.id, job))]
        click.echo(f"{click.style(source.id, bold=True)}: {_health(source, latest)}")
        if latest:
            _print_details(source, latest)
        click.echo()


def _health(source: Source, latest: list[Run]) -> str:
    if not source.enabled:
        return "disabled"
    if not latest:
        return "never run. Start with `listings run`."
    failing = [run for run in latest if RunStatus(run.status).is_failure]
    if not failing:
        return click.style("ok", fg="green")
    word = "blocked" if any(run.status == RunStatus.BLOCKED for run in failing) else "broken"
    since = min(map(runs.failing_since, failing))
    return click.style(f"{word} since {_when(since)}", fg="red")


def _print_details(source: Source, latest: list[Run]) -> None:
    if source.kind == "event":
        active, ended = reports.event_counts(source.id)
        facts = [counted(active, "active event"), f"{ended:,} ended"]
    else:
        active, inactive = reports.listing_counts(source.id)
        facts = [counted(active, "active listing"), f"{inactive:,} gone"]
    if state := progress.peek(source.id):
        if not state.baseline_done:
            facts.append(f"baseline unfinished after {counted(state.baseline_page, 'page')}")
        if state.sweep_checkpoint:
            facts.append(f"sweep at page {state.sweep_checkpoint}")
    click.echo(", ".join(facts))
    print_table(
        ("Job", "Started", "Status", "Result"),
        (
            (r.run_type, _when(r.started_at), r.status, describe_tally(runs.tally(r)))
            for r in latest
        ),
    )
    for message in dict.fromkeys(run.message for run in latest if run.message):
        click.echo(f"! {message}")


def _when(moment: datetime) -> str:
    minutes = int((datetime.now(UTC) - moment).total_seconds() // 60)
    units = ((2 * 24 * 60, 24 * 60, "day"), (120, 60, "hour"), (1, 1, "minute"))
    ago = (
        f"{counted(minutes // size, unit)} ago" for least, size, unit in units if minutes >= least
    )
    return f"{moment.astimezone():%Y-%m-%d %H:%M} ({next(ago, 'just now')})"
