"""The advert that a page is about, from its structured data, its state and its markup."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from listings.items import Advert
from listings.readers.automatic.asking_price import Quote, asking_price, quotes
from listings.readers.automatic.card_bounds import Card
from listings.readers.automatic.description import description_among
from listings.readers.automatic.document import Document
from listings.readers.automatic.facts import read_facts
from listings.readers.automatic.findings import merged, steadied
from listings.readers.automatic.id_patterns import advert_id
from listings.readers.automatic.images import distinct_photos, is_in_gallery, photos
from listings.readers.automatic.lessons import Lessons
from listings.readers.automatic.links import address_of
from listings.readers.automatic.outline import Line
from listings.readers.automatic.records import own_record
from listings.readers.automatic.statements import Statement, statements
from listings.readers.automatic.volatile import without_session
from listings.readers.automatic.wording import address_among, heading_text
from listings.readers.markup import one_line
from listings.readers.values.prices import Price, machine_price
from listings.urls import site_of

# In pieces of text: this far from the headline, an amount loses one point of merit.
_FAR = 60
_MOST_PIECES_ABOVE_HEADLINE = 40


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
        self._neighbours = neighbours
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
                title=advert.title or self._window_title(),
                description=_whole([view.description for view in views]),
                image_urls=self._images(views),
                promoted=False,
            )
        )

    @cached_property
    def shown_price(self) -> Price:
        """Where the page's data names one of the amounts shown, that settles it."""
        stated = self.recorded.price if self.recorded else None
        best = asking_price(self._quotes)
        if best.amount is None and not best.on_request:
            return next((q.price for q in self._quotes if stated and q.amount == stated), best)
        return best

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
    def _lines(self) -> list[Line]:
        """The page's own content, from its headline on and then what stands just above that."""
        excluded = set(self._document.suggested | self._document.menus)
        own = address_of(self.url).identity
        for card in self._neighbours:
            span = self._outline.span(*card.elements)
            if card.address.identity != own and self._top not in span:
                excluded.update(span)
        above = [p for p in range(self._top) if p not in excluded][-_MOST_PIECES_ABOVE_HEADLINE:]
        below = [p for p in range(self._top, len(self._outline.pieces)) if p not in excluded]
        return self._outline.lines([*below, *above])

    @cached_property
    def _statements(self) -> list[Statement]:
        return statements(self._lines)

    @cached_property
    def _quotes(self) -> list[Quote]:
        found = quotes(self._outline, self._statements, self._document.locale)
        return [
            replace(quote, merit=quote.merit - min(abs(quote.position - self._top) // _FAR, 2))
            for quote in found
        ]

    def _shown(self) -> Advert:
        document, outline = self._document, self._outline
        positions = {line.position + i for line in self._lines for i in range(len(line.pieces))}
        elements = [e for e, span in outline.spans.items() if span and span.start in positions]
        headline = document.headline
        title = None if headline is None else heading_text(outline, headline)
        facts = read_facts(self._statements, title, document.locale)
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
            and spans[image].start not in document.suggested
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
            description=meta.get("og:description"),
            image_urls=distinct_photos(self._document, filter(None, [meta.get("og:image")])),
        )

    def _window_title(self) -> str | None:
        title = one_line(self._document.page.tree.findtext(".//title"))
        return title and title.partition(" | ")[0]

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


def _whole(descriptions: Sequence[str | None]) -> str | None:
    """The first one, or a later one of which the first is only the beginning."""
    texts = [text for text in descriptions if text]
    if not texts:
        return None
    start = _letters(texts[0])
    longer = (
        text for text in texts[1:] if len(full := _letters(text)) > len(start) and start in full
    )
    return max(longer, key=len, default=texts[0])


def _letters(text: str) -> str:
    return re.sub(r"\W+", "", text)
