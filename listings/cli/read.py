"""`listings read`."""

import json
from pathlib import Path

import click
from scrapy.http import HtmlResponse

from listings.cli.export import utf8_output
from listings.cli.settings import current_settings
from listings.crawl.download import NotFound, Problem
from listings.crawl.single import fetch_page
from listings.errors import UserError
from listings.feeds.records import advert_record
from listings.items import Advert, PageKind, Reading
from listings.readers.page import Page
from listings.readers.registry import reader_for
from listings.urls import absolute_url

# Links on a saved page that names no address of its own are shown against this one.
_NO_ADDRESS = "https://unknown.invalid/"


@click.command()
@click.argument("location", metavar="FILE_OR_URL")
@click.option("--url", help="A saved file's original address.")
@click.option("--site", help="The reader to use, if not the one for the host.")
def read(location: str, url: str | None, site: str | None) -> None:
    """Print what is read from one page, and store nothing."""
    address = absolute_url("", location)
    if url is not None and (address or not absolute_url("", url)):
        raise click.UsageError("--url gives a saved file's full address, starting with https://.")
    saved = None if address else _saved_page(Path(location), url)
    reader = reader_for(saved.url if saved else str(address), site)
    reading: Reading[Advert]
    try:
        reading = reader.read(saved or fetch_page(current_settings(), str(address)), {})
    except NotFound:
        reading = Reading(PageKind.GONE)
    except Problem as problem:
        if problem.refused_url and reader.is_gone_address(problem.refused_url):
            reading = Reading(PageKind.GONE)
        elif problem.refused_url or not problem.blocked:
            advice = reader.robots_advice if problem.refused_url else ""
            raise click.ClickException(f"{problem}. {advice}".strip()) from None
        else:
            reading = Reading(PageKind.BLOCKED)
    items = [advert_record(advert) for advert in reading.items]
    result = {"page": reading.kind, "items": items, "next": reading.next_url}
    print(json.dumps(result, ensure_ascii=False, indent=2), file=utf8_output())


def _saved_page(path: Path, url: str | None) -> Page:
    limit = current_settings().getint("DOWNLOAD_MAXSIZE")
    try:
        with path.open("rb") as file:
            body = file.read(limit + 1 if limit else -1)
    except OSError as error:
        hint = "Give a file, or an address that starts with https://."
        raise UserError(f"{path}: {error.strerror}. {hint}") from None
    if limit and len(body) > limit:
        raise UserError(f"{path} is larger than DOWNLOAD_MAXSIZE, {limit:,} bytes.")
    text = HtmlResponse(_NO_ADDRESS, body=body).text
    return Page(url or Page(_NO_ADDRESS, text).link_with_rel("canonical") or _NO_ADDRESS, text)
