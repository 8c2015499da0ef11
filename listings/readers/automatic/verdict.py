"""Decides what kind of page this is, and reads it as that."""

import re
from functools import cached_property
from urllib.parse import urlsplit

from listings.items import Advert, PageKind, Reading
from listings.readers.automatic.detail import Detail
from listings.readers.automatic.document import Document
from listings.readers.automatic.lessons import Lessons
from listings.readers.automatic.links import address_of
from listings.readers.automatic.paging import next_page, page_number
from listings.readers.automatic.records import has_empty_results
from listings.readers.automatic.results import Results
from listings.readers.automatic.structured import structured_readings
from listings.readers.notices import kind_without_content
from listings.readers.schema_org import says_gone
from listings.urls import url_key

_HOME_PATH = re.compile(r"/?(?:[a-z]{2}(?:[-_][a-zA-Z]{2})?/?)?(?:(?:index|home)(?:\.\w+)?)?")
_EDITORIAL_PATH = re.compile(r"/(?:blog|news|magazine?|articles?|guides?|ratgeber|actualites)/")
_SHOWCASE = re.compile(
    r"featured|latest|highlights|popular|welcome|willkommen|neueste|aktuelle|bienvenu|à la une"
    r"|destacad|in evidenza|uitgelicht",
    re.IGNORECASE,
)


class Verdict:
    def __init__(self, document: Document, lessons: Lessons) -> None:
        self._document = document
        self._lessons = lessons
        self._structured = structured_readings(document.page)
        lists = [r for r in self._structured if r.kind is PageKind.SEARCH]
        self._list = max(lists, key=lambda reading: len(reading.items), default=None)
        self.results = Results(document, lessons, self._list.items if self._list else ())

    @cached_property
    def detail(self) -> Detail:
        stated = [r.items[0] for r in self._structured if r.kind is PageKind.DETAIL]
        return Detail(self._document, self._lessons, stated, self.results.cards)

    def reading(self) -> Reading[Advert]:
        page = self._document.page
        if any(reading.kind is PageKind.GONE for reading in self._structured):
            return Reading(PageKind.GONE)
        if self._is_detail():
            advert = self.detail.advert
            is_gone = says_gone(page, advert)
            return Reading(PageKind.GONE) if is_gone else Reading(PageKind.DETAIL, (advert,))
        if not self.results.findings:
            return Reading(self._kind_without_adverts())
        adverts = self.results.adverts
        if not self._next_url and says_gone(page, *adverts):
            return Reading(PageKind.GONE)
        if not self._next_url and not self._list and self._is_showcase():
            return Reading(PageKind.UNKNOWN)
        total = self._list.total if self._list else None
        return Reading(PageKind.SEARCH, adverts, self._next_url, total)

    @cached_property
    def _next_url(self) -> str | None:
        stated = self._list.next_url if self._list else None
        if stated and url_key(stated) != url_key(self._document.page.url):
            return stated
        return next_page(self._document, {f.advert.url for f in self.results.findings})

    def _kind_without_adverts(self) -> PageKind:
        if self._document.reply is not None:
            return PageKind.SEARCH if has_empty_results(self._document) else PageKind.UNKNOWN
        kind = kind_without_content(self._document.page)
        return PageKind.SEARCH if kind is PageKind.UNKNOWN and self._list else kind

    def _is_detail(self) -> bool:
        here = address_of(self.detail.url)
        if any(reading.kind is PageKind.DETAIL for reading in self._structured):
            return not self._is_search_described_as_product()
        if self._document.reply is not None:
            return not self.results.findings and self.detail.recorded is not None
        listed = self._listed_addresses()
        is_like_listed = here.shape in {address_of(url).shape for url in listed}
        is_like_listed = is_like_listed and page_number(here.url) is None
        if listed and not is_like_listed and (len(listed) > 1 or not here.has_id):
            return here.has_id and not self._next_url and self._stands_alone()
        if listed:
            return self._stands_alone() and (here.has_id or not self._next_url)
        return self._describes_one_home()

    def _listed_addresses(self) -> list[str]:
        urls = [card.address.url for card in self.results.cards]
        urls += [advert.url for advert in (self._list.items if self._list else ())]
        if urls or (self.detail.id_in_address and self.detail.recorded):
            return urls
        return [finding.advert.url for finding in self.results.findings]

    def _is_search_described_as_product(self) -> bool:
        """Result pages call themselves a product, to get stars in search engines."""
        here, cards = address_of(self.detail.url), self.results.cards
        if here.has_id or len(cards) < 3 or here.shape in {card.address.shape for card in cards}:
            return False
        return bool(self._next_url) or not self.detail.is_price_near_headline

    def _stands_alone(self) -> bool:
        """Whether, apart from the adverts that it lists, the page has a price of its own."""
        has_record = self.detail.id_in_address and self.detail.recorded
        return bool(has_record) or self.detail.is_price_near_headline

    def _describes_one_home(self) -> bool:
        document, detail = self._document, self.detail
        if detail.recorded:
            return True
        advert = detail.advert
        sizes = sum(bool(size) for size in (advert.sqm_total, advert.rooms_count, advert.bedrooms))
        has_price = bool(advert.price or advert.price_on_request)
        path = urlsplit(detail.url).path
        if _EDITORIAL_PATH.search(path) or self._is_home() or not advert.title:
            return False
        if kind_without_content(document.page) is not PageKind.UNKNOWN and not (
            has_price and sizes
        ):
            return False
        if detail.id_in_address:
            return has_price or sizes >= 2 or bool(sizes and advert.description)
        return detail.is_price_near_headline and bool(sizes) and not detail.lists_many_prices

    def _is_home(self) -> bool:
        parts = urlsplit(self._document.page.url)
        return bool(_HOME_PATH.fullmatch(parts.path)) and not parts.query

    def _is_showcase(self) -> bool:
        """A home page or an article shows a few adverts too, but it is no search."""
        document = self._document
        if _EDITORIAL_PATH.search(urlsplit(document.page.url).path):
            return True
        headings = (document.outline.text(h) for h in document.page.tree.iter("h1", "h2"))
        return self._is_home() and any(
            _SHOWCASE.search(text) for text in headings if len(text) < 60
        )
