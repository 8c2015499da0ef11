"""Decides what kind of page this is, and reads it as that."""

import re
from dataclasses import replace
from functools import cached_property
from urllib.parse import urlsplit

from listings.html.noise import Noise
from listings.html.notices import kind_without_content, says_gone, says_no_results
from listings.html.page import Page
from listings.html.structured_data import Graph, Microdata, json_ld_blocks
from listings.items import Advert, PageKind, Reading
from listings.property.readers.automatic.card_bounds import ResultCard
from listings.property.readers.automatic.card_lists import is_teaser
from listings.property.readers.automatic.cards import find_cards
from listings.property.readers.automatic.detail import DetailReading
from listings.property.readers.automatic.document import Document
from listings.property.readers.automatic.fields.adverts import ChosenFields
from listings.property.readers.automatic.links import address_of, names_an_advert
from listings.property.readers.automatic.page_numbers import page_number
from listings.property.readers.automatic.paging import next_behind_button, next_in_data, next_page
from listings.property.readers.automatic.records import has_empty_results
from listings.property.readers.automatic.result_count import result_count
from listings.property.readers.automatic.results import ResultList, linked_adverts
from listings.property.readers.automatic.site_rules import SiteRules
from listings.property.readers.automatic.unlinked_cards import unlinked_cards
from listings.property.readers.schema_org import read_graph
from listings.urls import has_own_page, url_key

_HOME_PATH = re.compile(r"/?(?:[a-z]{2}(?:[-_][a-zA-Z]{2})?/?)?(?:(?:index|home)(?:\.\w+)?)?")
_EDITORIAL_PATH = re.compile(r"/(?:blog|news|magazine?|articles?|guides?|ratgeber|actualites)/")
_SHOWCASE = re.compile(
    r"featured|latest|highlights|popular|welcome|willkommen|neueste|aktuelle|bienvenu|à la une"
    r"|destacad|in evidenza|uitgelicht",
    re.IGNORECASE,
)
_MOST_UNANNOUNCED_TEASERS = 6


class PageClassifier:
    def __init__(self, document: Document, site_rules: SiteRules) -> None:
        self._document = document
        self._site_rules = site_rules
        # Whether the reading so far depends on notices that are not headlines.
        self._heeds_any_text = False
        self._cards = find_cards(document, site_rules.cards)
        self._is_bare_list = url_key(document.page.url) in site_rules.bare_lists
        if (
            self._is_bare_list
            and len(self._cards) == 1
            and has_own_page(self._cards[0].address.url)
        ):
            # It is the link to an application form, beside the last advert.
            self._cards = self._unlinked_cards or self._cards
        self._structured = [self._placed(r) for r in _structured_readings(document.page)]
        lists = [r for r in self._structured if r.kind is PageKind.SEARCH]
        self._list = max(lists, key=lambda reading: len(reading.items), default=None)
        stated = self._list.items if self._list else ()
        self.results = ResultList(document, site_rules, self._cards, stated)

    def _placed(self, reading: Reading[Advert]) -> Reading[Advert]:
        """A lone advert in structured data is a list of one if the page only links to it."""
        if reading.kind is not PageKind.DETAIL:
            return reading
        there = address_of(reading.items[0].url)
        is_linked = any(card.address.identity == there.identity for card in self._cards)
        is_own = url_key(there.url) in self._document.own_keys
        return replace(reading, kind=PageKind.SEARCH) if is_linked and not is_own else reading

    @cached_property
    def detail(self) -> DetailReading:
        stated = [r.items[0] for r in self._structured if r.kind is PageKind.DETAIL]
        return DetailReading(self._document, self._site_rules, stated, self._cards)

    @cached_property
    def reading(self) -> Reading[Advert]:
        page = self._document.page
        # On a result page it is one of the cards that is marked as sold.
        is_list = len(self._cards) >= 3 and not self.detail.id_in_address
        if not is_list and any(reading.kind is PageKind.GONE for reading in self._structured):
            return Reading(PageKind.GONE)
        if self._is_detail():
            advert = self.detail.advert
            is_gone = says_gone(page, advert.description)
            return Reading(PageKind.GONE) if is_gone else Reading(PageKind.DETAIL, (advert,))
        if not self.results.urls:
            kind = self._kind_without_adverts()
            if kind is not PageKind.UNKNOWN or not self._finds_bare_list():
                return Reading(kind)
        adverts = tuple(advert for advert, _ in self.results.adverts.values())
        if not self._next_url and says_gone(page, *(a.description for a in adverts)):
            return Reading(PageKind.GONE)
        if not self._next_url and not self._list and self._is_showcase():
            return Reading(PageKind.UNKNOWN)
        if not self._next_url and not self._list and self._follows_empty_notice():
            return Reading(PageKind.SEARCH)
        total = self._list.total if self._list else None
        # Structured data often counts only its own page.
        if total is None or (total == len(adverts) and self._next_url):
            total = result_count(self._document, self._cards, len(adverts)) or total
        return Reading(PageKind.SEARCH, adverts, self._next_url or self._guessed_next_url(), total)

    @property
    def chosen(self) -> list[ChosenFields]:
        """One for each advert of the reading."""
        if not self.reading.items:
            return []
        if self.reading.kind is PageKind.DETAIL:
            return [self.detail.chosen]
        return [chosen for _, chosen in self.results.adverts.values()]

    @property
    def site_rules(self) -> SiteRules:
        """Teasers under "0 results" teach nothing."""
        return self.results.site_rules if self.reading.items else self._site_rules

    @property
    def noise(self) -> Noise:
        is_markup = self._document.reply is None
        is_sure = self.reading.items and is_markup and not self._heeds_any_text
        return Noise.PARTS if is_sure and not self._reads_suggestions() else Noise.VALUES

    def _reads_suggestions(self) -> bool:
        """All of a result's card is read, whatever its parts are classed as."""
        outline, suggested = self._document.outline, self._document.suggested
        spans = (outline.span(*card.elements) for card in self._cards)
        return self.reading.kind is PageKind.SEARCH and not all(map(suggested.isdisjoint, spans))

    @cached_property
    def _next_url(self) -> str | None:
        """One that the page links to or names. A guess says nothing of what kind of page it is."""
        document = self._document
        if document.reply is not None:
            return next_in_data(document)
        return next_page(document, set(self.results.urls.values()))

    def _guessed_next_url(self) -> str | None:
        document = self._document
        in_state = next_in_data(document) if self.results.has_records else None
        return in_state or next_behind_button(document)

    def _finds_bare_list(self) -> bool:
        """The last resorts: links without values, and values without links."""
        document, site_rules = self._document, self._site_rules
        linked = linked_adverts(document)
        if len(linked) >= (1 if site_rules.id_patterns else 2):
            self.results = ResultList(document, site_rules, (), linked)
        elif not address_of(document.page.url).has_id:
            self._cards = self._unlinked_cards
            self.results = ResultList(document, site_rules, self._cards, ())
        return bool(self.results.urls)

    def _notice(self) -> PageKind:
        self._heeds_any_text = True
        return kind_without_content(self._document.page)

    def _kind_without_adverts(self) -> PageKind:
        if self._document.reply is not None:
            return PageKind.SEARCH if has_empty_results(self._document) else PageKind.UNKNOWN
        kind = self._notice()
        return PageKind.SEARCH if kind is PageKind.UNKNOWN and self._list else kind

    def _is_detail(self) -> bool:
        if self._is_bare_list:
            return False
        if any(reading.kind is PageKind.DETAIL for reading in self._structured):
            return not self._is_search_described_as_product()
        if self._document.reply is not None:
            return self.detail.record is not None and not self._is_listing_others()
        listed = self._listed_shapes()
        here = address_of(self.detail.url)
        if not listed or (here.has_id and len(listed) < 3 and here.shape not in listed):
            return self._describes_one_home()
        is_like_listed = here.shape in listed and page_number(here.url) is None
        is_advert_address = is_like_listed and bool(here.has_id or self.detail.id_in_address)
        if is_advert_address:
            return self._has_own_price() or (not self._next_url and self._has_own_size())
        if (len(listed) > 1 and not (here.has_id or is_like_listed)) or self._next_url:
            return False
        is_familiar = any(card.signature in self._site_rules.cards for card in self._cards)
        if (is_familiar and not (here.has_id or is_like_listed)) or self._is_home():
            return False
        is_single = not self.detail.lists_many_prices
        return is_single and self._has_own_price() and self._has_own_size()

    def _is_listing_others(self) -> bool:
        """Whether a JSON reply is a list. An advert may hold one too, of its neighbours."""
        return bool(self.results.urls) and not self.detail.id_in_address

    def _listed_shapes(self) -> list[tuple[str, ...]]:
        urls = [card.address.url for card in self._cards]
        urls += [advert.url for advert in (self._list.items if self._list else ())]
        if not urls and not (self.detail.id_in_address and self.detail.record):
            urls = list(self.results.urls.values())
        return [address_of(url).shape for url in urls]

    def _is_search_described_as_product(self) -> bool:
        """Result pages call themselves a product, to get stars in search engines."""
        here, cards = address_of(self.detail.url), self._cards
        if here.has_id or here.shape in {card.address.shape for card in cards}:
            return False
        if not cards:
            is_empty = self._notice() is PageKind.SEARCH
            return is_empty and not self._has_own_size()
        if len(cards) >= 3 and (self._next_url or self._is_mostly_cards()):
            return True
        is_list = len(cards) >= 3 or cards[0].address.has_id
        return is_list and not (self.detail.has_price_near_headline or self._has_own_size())

    def _is_mostly_cards(self) -> bool:
        """An advert's page has more to say of itself than of its neighbours."""
        document = self._document
        in_cards = sum(len(document.outline.span(*card.elements)) for card in self._cards)
        return in_cards > 2 * (len(document.outline.pieces) - len(document.menus) - in_cards)

    def _has_own_price(self) -> bool:
        """Apart from those of the adverts that the page lists."""
        has_record = self.detail.id_in_address and self.detail.record
        return bool(has_record) or self.detail.has_price_near_headline

    def _has_own_size(self) -> bool:
        """The headline of a search may count rooms, but gives no area."""
        advert = self.detail.advert
        return bool(advert.sqm_total or (self.detail.id_in_address and _count_of_sizes(advert)))

    def _describes_one_home(self) -> bool:
        detail = self.detail
        if detail.record:
            return True
        if self._is_editorial() or self._is_home():
            return False
        advert = detail.advert
        if not (advert.title or (advert.price and advert.sqm_total and detail.id_in_address)):
            return False
        sizes = _count_of_sizes(advert)
        has_price = bool(advert.price or advert.price_on_request)
        if not (has_price and sizes) and self._notice() is not PageKind.UNKNOWN:
            return False
        if address_of(detail.url).has_id or self._has_learned_id():
            return has_price or sizes >= 2 or bool(advert.sqm_total and advert.address)
        has_text = advert.description and (detail.id_in_address or advert.address)
        is_described = bool(sizes or names_an_advert(detail.url) or has_text)
        is_single = not (detail.lists_many_prices or self._is_price_on_unlinked_card())
        return detail.has_price_near_headline and is_described and is_single

    def _is_price_on_unlinked_card(self) -> bool:
        price, outline = self.detail.chosen.best("price"), self._document.outline
        spans = (outline.span(card.root) for card in self._unlinked_cards)
        return price is not None and any(price.position in span for span in spans)

    @cached_property
    def _unlinked_cards(self) -> list[ResultCard]:
        return unlinked_cards(self._document, self._site_rules.unlinked_cards)

    def _has_learned_id(self) -> bool:
        url = self.detail.url
        is_numbered = any(pattern.id_in(url) for pattern in self._site_rules.id_patterns)
        return is_numbered and page_number(url) is None and not self.detail.lists_many_prices

    def _follows_empty_notice(self) -> bool:
        """Whether the cards are what the site offers instead, under "0 results"."""
        self._heeds_any_text = True
        outline, cards = self._document.outline, self._cards
        known = self._site_rules.cards
        if cards and known and not any(card.signature in known for card in cards):
            is_said = self._notice() is PageKind.SEARCH
            return is_said or all(map(is_teaser, cards))
        start = outline.span(*cards[0].elements).start if cards else 0
        above = outline.lines(range(max(start - 4, 0), start))
        # A long list that nothing introduces stands under a notice that a style sheet hides.
        if (
            above
            and len(cards) > _MOST_UNANNOUNCED_TEASERS
            and not re.search(r"\b0\b", above[-1].text)
        ):
            above.pop()
        return any(
            says_no_results(line.text) and next(line.owner.iterancestors("ul"), None) is None
            for line in above
        )

    def _is_editorial(self) -> bool:
        return bool(_EDITORIAL_PATH.search(urlsplit(self._document.page.url).path))

    def _is_home(self) -> bool:
        parts = urlsplit(self._document.page.url)
        return bool(_HOME_PATH.fullmatch(parts.path)) and not parts.query

    def _is_showcase(self) -> bool:
        """A home page or an article shows a few adverts too, but it is no search."""
        document = self._document
        if self._is_editorial():
            return True
        headings = (document.outline.text(h) for h in document.page.tree.iter("h1", "h2"))
        is_known = self._site_rules.cards or self._site_rules.unlinked_cards
        is_lone = len(self.results.urls) == 1 and not is_known
        is_announced = any(_SHOWCASE.search(text) for text in headings if len(text) < 60)
        return self._is_home() and (is_lone or is_announced)


def _count_of_sizes(advert: Advert) -> int:
    return sum(bool(size) for size in (advert.sqm_total, advert.rooms_count, advert.bedrooms))


def _structured_readings(page: Page) -> list[Reading[Advert]]:
    """What the page says in schema.org's words: as JSON-LD, and then as microdata."""
    graphs = (blocks for blocks in (json_ld_blocks(page), Microdata(page).outermost) if blocks)
    readings = (read_graph(page, Graph(blocks)) for blocks in graphs)
    return [reading for reading in readings if reading.kind is not PageKind.UNKNOWN]
