"""`listings export`."""

import io
import sys
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

import click

from listings.cli.existing_database import open_stored
from listings.cli.settings import current_config
from listings.errors import UserError
from listings.feeds import formats, records
from listings.feeds.queries import reports
from listings.store import change_ids
from listings.store.database import StoreError, consistent_view

_COLUMNS = {
    "listings": records.LISTING_FIELDS,
    "events": records.EVENT_FIELDS,
    "changes": records.CHANGE_FIELDS,
    "runs": records.RUN_FIELDS,
}


@click.command()
@click.argument("what", type=click.Choice(list(_COLUMNS)))
@click.option(
    "--format", "form", type=click.Choice(["json", "jsonl", "csv", "ics"]), default="json"
)
@click.option("--after", metavar="ID", type=click.IntRange(0, 2**62), help="Only later changes.")
@click.option("--decimal-comma", is_flag=True, help="CSV with 72,5, and `;` between columns.")
def export(what: str, form: str, after: int | None, decimal_comma: bool) -> None:
    """Write everything that is stored to standard output."""
    if after is not None and what != "changes":
        raise click.UsageError("--after goes with `export changes` only.")
    if form == "ics" and what != "events":
        raise click.UsageError("--format ics goes with `export events` only.")
    if decimal_comma and form != "csv":
        raise click.UsageError("--decimal-comma goes with --format csv only.")
    config = current_config()
    out = utf8_output()
    if not open_stored(config):
        if after:
            raise UserError(f"There is no change {after}, since there is no {config.database}.")
        click.echo(f"Nothing is stored yet: there is no {config.database}.", err=True)
        _write(iter(()), what, form, out, decimal_comma)
        return
    try:
        with consistent_view():
            if after:
                change_ids.check_resumable(after)
            _write(_records(what, form, after or 0), what, form, out, decimal_comma)
    except StoreError as error:
        raise UserError(f"The export is incomplete, since the database failed: {error}") from None


def utf8_output() -> io.TextIOWrapper:
    """Data is UTF-8 whatever the locale, with its line ends as written."""
    assert isinstance(sys.stdout, io.TextIOWrapper)
    sys.stdout.reconfigure(encoding="utf-8", newline="")
    return sys.stdout


def _records(what: str, form: str, after: int) -> Iterator[Any]:
    if form == "ics":
        return (event.row for event in reports.events(datetime.now(UTC)) if event.is_watched)
    if what == "events":
        return records.event_records()
    if what == "changes":
        return records.change_records(after)
    return records.listing_records() if what == "listings" else records.run_records()


def _write(
    rows: Iterator[Any], what: str, form: str, out: io.TextIOWrapper, decimal_comma: bool
) -> None:
    if form == "ics":
        # icalendar is slow to import.
        from listings.feeds.calendar import calendar

        out.write(calendar(rows).decode())
    elif form == "csv":
        formats.write_csv(rows, _COLUMNS[what], out, decimal_comma)
    elif form == "jsonl":
        formats.write_jsonl(rows, out)
    else:
        formats.write_json(rows, out)
    out.flush()
