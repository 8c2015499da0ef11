"""`listings alerts`."""

import logging
import sys
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path

import click

from listings.alerts import reports
from listings.alerts.dispatcher import Dispatcher, channels_of
from listings.alerts.messages import Message
from listings.alerts.named_sources import follow_renames, outdated_names
from listings.alerts.outbox import Outbox, label_of
from listings.alerts.quiet_hours import count_due_and_quiet
from listings.cli.existing_database import open_stored
from listings.cli.settings import current_config, has_addon, settings_option
from listings.config.sources import SourcesFile, web_address
from listings.errors import UserError
from listings.masking import without_source_keys
from listings.phrases import counted, printable, right_name
from listings.store.database import consistent_view

_NOT_SEEN = (
    "It may be outside your searches, or newer than their last crawl. See `listings status`."
)


@click.group()
def alerts() -> None:
    """Try out the alert rules and their channels, or send what is waiting."""


@alerts.command()
@settings_option
def test() -> None:
    """Send a test message to every enabled address under `alerts:`."""
    file = _file_at(current_config().sources)
    _require_rules(file)
    channels, failures = channels_of(file), 0
    for index, rule in enumerate(file.alerts):
        if not rule.enabled:
            click.echo(f"{label_of(rule, index)}: disabled", err=True)
    for channel in channels:
        failure = channel.send(Message("Test from listings", "Alerts will arrive here."))
        result = f"failed. {failure.reason}" if failure else "sent"
        click.echo(f"{channel.name}: {result}", err=True)
        failures += failure is not None
    sys.exit(1 if failures else 0)


@alerts.command()
@settings_option
def send() -> None:
    """Send reminders that are due and alerts that are waiting, without crawling."""
    config = current_config()
    file = _file_at(config.sources)
    channels = channels_of(file)
    logging.basicConfig(format="%(message)s")
    if not open_stored(config):
        return
    follow_renames(file.alerts)
    Dispatcher(file, channels, config).send_waiting()
    _require_rules(file)
    waiting, quiet = count_due_and_quiet(Outbox(file.alerts, config, datetime.now(UTC)))
    if quiet:
        click.echo(f"Quiet hours hold {counted(quiet, 'alert')}.", err=True)
    if waiting:
        raise click.ClickException(f"{counted(waiting, 'alert')} could not be sent yet.")


@alerts.command()
@click.option(
    "--days", type=click.IntRange(1, 36_500), default=7, metavar="N", help="The last 7, or N."
)
@click.option("--rule", "name", metavar="NAME", help="Only the rule with this name or number.")
@click.option("--all", "is_whole", is_flag=True, help="List all that a condition dropped.")
@settings_option
def preview(days: int, name: str | None, is_whole: bool) -> None:
    """Show what each rule would have sent lately, and what it dropped. Nothing is sent."""
    config = current_config()
    file = _file_at(config.sources)
    _require_rules(file)
    names = [rule.name or str(index + 1) for index, rule in enumerate(file.alerts)]
    indexes = [
        index
        for index, own in enumerate(names)
        if name is None or name.casefold() in (own.casefold(), str(index + 1))
    ]
    if name is not None and not indexes:
        raise UserError(f"There is no rule {name!r}. {right_name(name, names)}")
    if not open_stored(config):
        click.echo("Nothing is stored yet. Crawl first with `listings run`.")
        return
    for outdated in outdated_names(file):
        click.echo(outdated.warning, err=True)
    outbox = Outbox(file.alerts, config, datetime.now(UTC))
    with consistent_view():
        _print(reports.preview(outbox, indexes, days, is_whole))


@alerts.command()
@click.argument("url")
@settings_option
def why(url: str) -> None:
    """Say why the advert or event at URL was or was not sent. Nothing is sent."""
    config = current_config()
    file, url = _file_at(config.sources), url.strip().strip("<>")
    try:
        url = web_address(url if "://" in url else f"https://{url}")
    except ValueError as error:
        raise UserError(f"URL {error}") from None
    lines = []
    if open_stored(config):
        follow_renames(file.alerts)
        with consistent_view():
            lines = reports.why(url, Outbox(file.alerts, config, datetime.now(UTC)))
    _print(lines or [f"Nothing was sent for {url}, since no crawl has seen it.", _NOT_SEEN])
    sys.exit(0 if lines else 1)


def _print(lines: Iterable[str]) -> None:
    for line in lines:
        click.echo(without_source_keys(printable(line)))


def _file_at(path: Path) -> SourcesFile:
    if not path.exists() and has_addon():
        raise UserError(f"There is no {path}. Write one with `alerts:` and `- to: ntfy://TOPIC`.")
    return SourcesFile(path)


def _require_rules(file: SourcesFile) -> None:
    if not file.alerts:
        raise UserError(
            f"{file.yaml.path} has no `alerts:`. Add one, such as `- to: ntfy://TOPIC`."
        )
