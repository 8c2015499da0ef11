"""The automatic reader, and the parts of it that site profiles build on."""

from dataclasses import replace
from typing import Any

from lxml.html import HtmlElement

from listings.items import Advert, Learned, PageKind, Reading
from listings.readers.automatic.card_advert import read_card_markup
from listings.readers.automatic.cards import card_at
from listings.readers.automatic.document import Document
from listings.readers.automatic.lessons import Lessons
from listings.readers.automatic.order import names_other_order, sort_option
from listings.readers.automatic.record_addresses import RecordAddresses
from listings.readers.automatic.record_advert import Record
from listings.readers.automatic.results import identified
from listings.readers.automatic.sketch import sketch
from listings.readers.automatic.verdict import Verdict
from listings.readers.automatic.volatile import without_visit
from listings.readers.base import Reader
from listings.readers.page import Page


class AutomaticReader(Reader):
    name = "automatic"

    def __init__(self) -> None:
        self._last: tuple[Page, Lessons, Verdict] | None = None

    def read(self, page: Page, learned: Learned) -> Reading[Advert]:
        lessons = Lessons.of(learned)
        verdict = self._verdict(page, lessons)
        if verdict.reading.kind is PageKind.SEARCH and verdict.lessons != lessons:
            return replace(verdict.reading, learned=verdict.lessons.as_json())
        return verdict.reading

    def fingerprint(self, page: Page, learned: Learned) -> object:
        """The values themselves: only reading a card tells its price from its view counter."""
        reading = self._verdict(page, Lessons.of(learned)).reading
        return reading.kind, reading.items, reading.next_url and without_visit(reading.next_url)

    def quick_fingerprint(self, page: Page, learned: Learned) -> object:
        return page.url, Lessons.of(learned).as_json(), sketch(page)

    def _verdict(self, page: Page, lessons: Lessons) -> Verdict:
        """A changed page is fingerprinted and then read, which need not cost twice."""
        last = self._last
        if last is None or last[:2] != (page, lessons):
            last = self._last = page, lessons, Verdict(Document(page), lessons)
        return last[2]

    def is_newest_first(self, search_url: str, learned: Learned) -> bool:
        option = sort_option(search_url)
        return not names_other_order(option) and option not in Lessons.of(learned).unordered


def read_card(page: Page, element: HtmlElement, learned: Learned) -> Advert | None:
    """What the automatic rules make of one card. None if it links to no advert."""
    document = Document(page, within=element)
    card = card_at(document, element)
    if card is None:
        return None
    return identified(read_card_markup(document, card).advert, Lessons.of(learned))


def read_record(page: Page, record: dict[str, Any], learned: Learned) -> Advert | None:
    """What the automatic rules make of one JSON object. None if no address can be found for it."""
    found = RecordAddresses(Document(page)).findings([Record(record)])
    return identified(found[0].advert, Lessons.of(learned)) if found else None


def read_as_detail(page: Page, learned: Learned) -> Advert:
    """The best that can be made of a page that is known to be an advert's."""
    return Verdict(Document(page), Lessons.of(learned)).detail.advert
