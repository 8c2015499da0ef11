"""The advert that a page is about, from its structured data, its state and its markup."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from listings.items import Advert
from listings.readers.automatic.addresses import address_among
from listings.readers.automatic.asking_price import Quote, asking_price, quotes
from listings.readers.automatic.card_bounds import Card
from listings.readers.automatic.description import description_among
from listings.readers.automatic.document import Document
from listings.readers.automatic.facts import read_facts
from listings.readers.automatic.findings import merged, steadied
from listings.readers.automatic.hints import lineage
from listings.readers.automatic.id_patterns import advert_id
from listings.readers.automatic.images import distinct_photos, is_in_gallery, photos
from listings.readers.automatic.lessons import Lessons
from listings.readers.automatic.links import address_of
from listings.readers.automatic.outline import Line
from listings.readers.automatic.records import own_record
from listings.readers.automatic.statements import Statement, statements
from listings.readers.automatic.titles import headline_text
from listings.readers.automatic.volatile import without_session
from listings.readers.markup import one_line
from listings.readers.values.numbers import fold
from listings.readers.values.prices import Price, find_prices, has_price, machine_price
from listings.urls import site_of

# In pieces of text: this far from the headline, an amount loses one point of merit.
_FAR = 60


class Detail:
    def __init__(
        self,
        document: Document,
        lessons: Lessons,
        structured: Sequence[Advert] = (),
        neighbours: Sequence[Card] = (),
    ) -> None:
        self._document = document
        self._outline = document.outline
        self._lessons = lessons
        self._structured = structured
        self._cards = neighbours
        headline = document.headline
        self._top = 0 if headline is None else self._outline.spans[headline].start

    @cached_property
    def url(self) -> str:
        """The canonical address, unless the site points every page at its home or search."""
        here = without_session(self._document.page.url)
        stated = self._structured[0].url if self._structured else self._document.canonical_url
        if not stated or site_of(stated) != site_of(here):
            return stated if stated and self._structured else here
        own, other = (advert_id(url, self._lessons.id_patterns) for url in (here, stated))
        is_home = not stated.split("/", 3)[-1] or stated.count("/") < 3
        return here if is_home or (own and own != other) else stated

    @cached_property
    def id_in_address(self) -> str | None:
        return advert_id(self.url, self._lessons.id_patterns)

    @cached_property
    def recorded(self) -> Advert | None:
        record = own_record(self._document, self.id_in_address)
        return record.advert(self._document, self.url) if record else None

    @cached_property
    def advert(self) -> Advert:
        shown, recorded = self._shown(), self.recorded
        views = [*self._structured, shown, *filter(None, [recorded]), self._open_graph()]
        advert = merged(views)
        return steadied(
            replace(
                advert,
                url=self.url,
                external_id=self._id(),
                title=self._title(advert.title, shown.title),
                description=self._description(views),
                image_urls=self._images(views),
                promoted=False,
            )
        )

    @cached_property
    def shown_price(self) -> Price:
        return asking_price(self._quotes)

    @property
    def is_price_near_headline(self) -> bool:
        price = self.shown_price
        return price != Price() and any(
            quote.price == price and quote.merit >= 1 and abs(quote.position - self._top) < _FAR
            for quote in self._quotes
        )

    @property
    def lists_many_prices(self) -> bool:
        """Several amounts with an equal claim are a list whose links could not be found."""
        best = max((quote.merit for quote in self._quotes), default=0)
        return len({quote.amount for quote in self._quotes if quote.merit == best}) > 2

    @cached_property
    def _neighbours(self) -> list[Card]:
        """On an advert's page, a "card" whose link is unlike an advert's is the page's own text."""
        if not self.id_in_address:
            return list(self._cards)
        shape, is_list = address_of(self.url).shape, len(self._cards) > 1
        return [
            card
            for card in self._cards
            if card.address.shape == shape
            or (is_list and (card.address.has_id or self._is_far_below(card)))
        ]

    def _is_far_below(self, card: Card) -> bool:
        return self._outline.span(*card.elements).start > self._top + _FAR // 2

    @cached_property
    def _lines(self) -> list[Line]:
        """The page's own content, from its headline on and then what stands above that."""
        excluded = set(self._document.suggested | self._document.menus)
        own = address_of(self.url).identity
        for card in self._neighbours:
            span = self._outline.span(*card.elements)
            if card.address.identity != own and self._top not in span:
                excluded.update(span)
        above = [p for p in range(self._top) if p not in excluded]
        below = [p for p in range(self._top, len(self._outline.pieces)) if p not in excluded]
        return self._outline.lines([*below, *above])

    @cached_property
    def _statements(self) -> list[Statement]:
        return statements(self._lines)

    @cached_property
    def _quotes(self) -> list[Quote]:
        """Amounts count for less far from the headline, and for more if stated elsewhere too."""
        document = self._document
        names = (document.meta.get("og:title"), document.page.tree.findtext(".//title"))
        stated = {p.amount for name in names for p, _, _ in find_prices(fold((name or "")[:300]))}
        stated.add(self.recorded.price if self.recorded and self.id_in_address else None)

        def weighed(quote: Quote) -> Quote:
            distance = min(abs(quote.position - self._top) // _FAR, 2)
            return replace(quote, merit=quote.merit - distance + 3 * (quote.amount in stated))

        return list(map(weighed, quotes(self._outline, self._statements, document.locale)))

    def _shown(self) -> Advert:
        document, outline = self._document, self._outline
        positions = {line.position + i for line in self._lines for i in range(len(line.pieces))}
        elements = [e for e, span in outline.spans.items() if span and span.start in positions]
        headline = document.headline
        title = None if headline is None else headline_text(outline, headline)
        own = [s for s in self._statements if s.label or not _is_link(s.line)]
        facts = read_facts(own, title, document.locale)
        price = self.shown_price
        return Advert(
            url=self.url,
            title=title,
            price=price.amount,
            currency=price.currency,
            price_on_request=price.on_request,
            sqm_total=facts.area,
            rooms_count=facts.rooms,
            bedrooms=facts.bedrooms,
            floor_number=facts.floor,
            description=description_among(outline, elements, self._lines),
            address=address_among(outline, elements, self._statements),
            image_urls=self._gallery(),
        )

    def _gallery(self) -> tuple[str, ...]:
        document, spans = self._document, self._outline.spans
        others = {e for card in self._neighbours for row in card.elements for e in row.iter("img")}
        own = [
            image
            for image in document.page.tree.iter("img")
            if image in spans
            and image not in others
            and not document.is_suggested(image)
            and not any(True for _ in image.iterancestors("nav", "footer", "aside"))
        ]
        return photos(document, filter(is_in_gallery, own)) or photos(document, own)

    def _open_graph(self) -> Advert:
        meta = self._document.meta
        amount = meta.get("product:price:amount") or meta.get("og:price:amount")
        currency = meta.get("product:price:currency") or meta.get("og:price:currency")
        price = machine_price(amount, currency)
        return Advert(
            url=self.url,
            title=meta.get("og:title"),
            price=price.amount,
            currency=price.currency,
            image_urls=distinct_photos(self._document, filter(None, [meta.get("og:image")])),
        )

    def _title(self, best: str | None, headline: str | None) -> str | None:
        if not best:
            title = one_line(self._document.page.tree.findtext(".//title"))
            headings = (line.text for line in self._lines if line.owner.tag in ("h2", "h3"))
            first = next((text for text in headings if not has_price(text)), None)
            is_confirmed = first and (not title or first in title)
            return first if is_confirmed else title and title.partition(" | ")[0]
        # A name that no headline shows may be only the start of the advert's title.
        fuller = (self.recorded and self.recorded.title) or ""
        return fuller if best != headline and fuller.startswith(f"{best} ") else best

    def _description(self, views: Sequence[Advert]) -> str | None:
        """The first source's, unless that is a teaser or only a part of another's."""
        meta = self._document.meta
        teasers = [meta.get(name, "") for name in ("og:description", "description")]
        texts = [view.description for view in views if view.description]
        if not texts:
            return teasers[0] or None
        first = _letters(texts[0])
        is_teaser = texts[0].endswith(("...", "…")) or first in map(_letters, teasers)
        for text in texts[1:]:
            letters = _letters(text)
            if len(letters) > len(first) and (is_teaser or letters.startswith(first)):
                return text
        return texts[0]

    def _images(self, views: Sequence[Advert]) -> tuple[str, ...]:
        stated = next((view.image_urls for view in self._structured if view.image_urls), ())
        return stated or max((view.image_urls for view in views), key=len)

    def _id(self) -> str | None:
        stated = next((view.external_id for view in self._structured if view.external_id), None)
        if self._lessons.declares_ids:
            return stated
        if self._lessons.id_patterns or self._lessons.cards:
            return self.id_in_address
        is_long = len(self.id_in_address or "") >= 6
        return self.id_in_address if is_long else stated or self.id_in_address


def _is_link(line: Line) -> bool:
    """Menus offer "3-room flats" too."""
    return any(element.tag == "a" for element in lineage(line.owner, 3))


def _letters(text: str) -> str:
    return re.sub(r"\W+", "", text)
