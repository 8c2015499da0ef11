"""What an event site's answer says before anything is extracted from it."""

import re

from listings.crawl.download import Problem
from listings.items import PageKind, Verdict
from listings.readers.events.reader import EventReader
from listings.readers.markup import one_line, visible_text
from listings.readers.page import Page
from listings.urls import is_sent_home, url_key

_MAIN_HEADINGS = "//h1[not(ancestor::header[parent::body])]"


def page_verdict(reader: EventReader, page: Page, asked_url: str) -> Verdict:
    """Raises Problem for a "busy" page, which says nothing about the event."""
    kind = reader.screen(page)
    refuse_block(kind, asked_url)
    moved = url_key(page.url) != url_key(asked_url)
    if (
        kind is PageKind.GONE
        or (moved and kind is PageKind.SEARCH)
        or is_sent_home(page.url, asked_url)
    ):
        return Verdict.GONE
    return Verdict.UNKNOWN if kind is PageKind.UNKNOWN else Verdict.ALIVE


def refuse_block(kind: PageKind, url: str) -> None:
    if kind is PageKind.BLOCKED:
        raise Problem.challenge(url)


def heading(page: Page) -> str:
    """What the page calls itself. The site's name, which ends most titles, is left out."""
    title = one_line(page.tree.findtext(".//title")) or ""
    names = [
        re.split(r" [|｜–—-] |[|｜]", title)[0],
        *map(visible_text, page.tree.xpath(_MAIN_HEADINGS)),
    ]
    return "\n".join(dict.fromkeys(filter(None, names)))
