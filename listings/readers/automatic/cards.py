"""Finds the cards of a result list: links of one kind, each with a price or a size beside it."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import accumulate

from lxml.html import HtmlElement

from listings.readers.automatic.card_bounds import Card, cards_around
from listings.readers.automatic.document import Document
from listings.readers.automatic.hints import lineage
from listings.readers.automatic.links import Link, links_among, page_links
from listings.readers.automatic.outline import HEADINGS
from listings.readers.automatic.regions import Margins
from listings.readers.values.numbers import fold
from listings.readers.values.prices import CURRENCY_SIGN, says_on_request
from listings.readers.values.rooms import parse_bedrooms, parse_rooms
from listings.readers.values.sizes import AREA_UNIT

_AREA_UNIT = re.compile(rf"(?<![a-z])(?:{AREA_UNIT})", re.IGNORECASE)
_DIGIT = re.compile(r"\d")
_LONGEST_VALUE = 200


class CardFinder:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._outline = document.outline
        self._margins = Margins()
        self.links = page_links(document)
        texts = [piece.text[:_LONGEST_VALUE] for piece in self._outline.pieces]
        self._texts = texts
        self._digits = [0, *accumulate(bool(_DIGIT.search(text)) for text in texts)]
        self._marks: dict[int, tuple[bool, bool]] = {}

    def find(self, known_signatures: Sequence[str]) -> list[Card]:
        families: dict[tuple[str, ...], list[Link]] = defaultdict(list)
        for link in self.links:
            if self._outline.spans[link.element].start not in self._document.suggested:
                families[link.address.shape].append(link)
        scored = []
        for links in (*families.values(), *self._across_shapes(families)):
            cards = self._results(links)
            scored.append((self._merit(cards, links, known_signatures), cards, links))
        merit, cards, links = max(scored, key=lambda entry: entry[0], default=(0, [], []))
        if merit <= 0:
            return []
        return self._with_other_shapes(cards, links)

    def _across_shapes(self, families: dict[tuple[str, ...], list[Link]]) -> list[list[Link]]:
        """Addresses that start with the town or the type: such links share only their place."""
        kept = {link.element for links in families.values() for link in links}
        by_place: dict[tuple[object, ...], list[Link]] = defaultdict(list)
        for link in self.links:
            if link.element in kept:
                by_place[_place(link)].append(link)
        return [
            links for links in by_place.values() if len({link.address.shape for link in links}) > 1
        ]

    def _with_other_shapes(self, cards: list[Card], links: list[Link]) -> list[Card]:
        """Adds the cards, such as paid ones, whose links differ in either place or shape."""
        roots = {card.root for card in cards}
        inside = [link for link in links if not roots.isdisjoint(lineage(link.element, 15))]
        places = {_place(link) for link in inside}
        shapes = {link.address.shape for link in inside if link.address.has_id}
        known = {link.element for link in links}
        identities = {card.address.identity for card in cards}
        more = {
            link.element
            for link in self.links
            if link.element not in known
            and self._outline.spans[link.element].start not in self._document.suggested
            and (
                link.address.identity in identities
                or (
                    (_place(link) in places or link.address.shape in shapes)
                    and roots.isdisjoint(lineage(link.element, 15))
                )
            )
        }
        if not more:
            return cards
        known |= more
        wider = self._results([link for link in self.links if link.element in known])
        return wider if len(wider) >= len(cards) else cards

    def _results(self, links: list[Link]) -> list[Card]:
        """The cards of the main list. Teasers lead to adverts too, but look different."""
        cards = cards_around(self._outline, links, self._has_values)
        cards = [card for card in cards if not self._margins.hold(card.root)]
        weights: Counter[tuple[str, HtmlElement | None]] = Counter()
        for card in cards:
            span = self._outline.span(*card.elements)
            weights[card.signature, card.root.getparent()] += sum(self._evidence(span))
        if not weights or not max(weights.values()):
            return []
        signatures: Counter[str] = Counter()
        for (signature, _), weight in weights.items():
            signatures[signature] += weight
        main = signatures.most_common(1)[0][0]
        models = [
            c.root for c in cards if c.signature == main and weights[main, c.root.getparent()]
        ]
        parents = {model.getparent() for model in models}
        return [card for card in cards if self._belongs(card, models[0], parents)]

    def _belongs(self, card: Card, model: HtmlElement, parents: set[HtmlElement | None]) -> bool:
        is_beside = card.root.getparent() in parents
        classes = set(model.get("class", "").split())
        if not self._has_values(self._outline.span(*card.elements)):
            is_twin = card.root.tag == model.tag and classes == set(card.root.classes)
            return is_beside and is_twin
        if is_beside or (not classes and card.root.tag == model.tag):
            return True
        # A card alone in its box has grown to the box's size.
        return any(
            inner.tag == model.tag and 2 * len(classes & set(inner.classes)) >= len(classes) > 0
            for inner in (card.root, *card.root.xpath("* | */* | */*/*"))
        )

    def _merit(self, cards: list[Card], links: list[Link], known: Sequence[str]) -> float:
        if not cards:
            return 0
        by_advert: dict[str, list[Link]] = defaultdict(list)
        for link in links:
            by_advert[link.address.identity].append(link)
        merits = {}
        for card in cards:
            span = self._outline.span(*card.elements)
            has_price, has_size = self._evidence(span)
            has_image = any(row.find(".//img") is not None for row in card.elements)
            own = by_advert[card.address.identity]
            # "Flats under 200 000 €" is a link to another search.
            is_bare = len(span) <= 1 and not has_image and not card.address.has_id
            is_known = card.signature in known
            if (has_price or has_size) and (not is_bare or (has_price and has_size)):
                merits[card.address.identity] = (
                    (2 * has_price + has_size + has_image + is_known)
                    * (1.5 if card.address.has_id else 1)
                    * (1 + max(map(self._prominence, own[:6])))
                )
        return sum(merits.values()) if 3 * len(merits) >= len(cards) else 0

    def _prominence(self, link: Link) -> float:
        """A card links to its agency and its district too, but not from its heading."""
        element = link.element
        if any(outer.tag in HEADINGS for outer in lineage(element, 3)):
            return 0.5
        span = self._outline.spans[element]
        length = sum(len(self._texts[position]) for position in span[:10])
        return (
            0.3 * (next(element.iter("img", *HEADINGS), None) is not None) + min(length, 60) / 300
        )

    def _has_values(self, span: range) -> bool:
        return any(self._evidence(span))

    def _evidence(self, span: range) -> tuple[bool, bool]:
        """Whether this stretch of text shows a price, and whether a size."""
        has_digit = self._digits[span.stop] > self._digits[span.start]
        has_price = has_size = False
        for position in span[:150]:
            if position not in self._marks:
                self._marks[position] = self._marks_of(position)
            is_price, is_size = self._marks[position]
            has_price, has_size = has_price or is_price, has_size or is_size
            if has_price and has_size:
                break
        return has_price and (has_digit or len(span) > 1), has_size and has_digit

    def _marks_of(self, position: int) -> tuple[bool, bool]:
        text = self._texts[position]
        # The number and its unit may be in neighbouring elements.
        if self._digits[min(position + 2, len(self._texts))] == self._digits[max(position - 1, 0)]:
            return len(text) < 60 and says_on_request(text), False
        folded = fold(text)
        joined = f"{fold(self._texts[position - 1][-9:]).strip()} {folded.strip()}"
        is_size = _AREA_UNIT.search(joined) or parse_rooms(joined) or parse_bedrooms(joined)
        return bool(CURRENCY_SIGN.search(folded) or says_on_request(text)), bool(is_size)


def _place(link: Link) -> tuple[object, ...]:
    tags = tuple(element.tag for element in lineage(link.element, 12))
    first_class = link.element.get("class", "").split()[:1]
    return tags, *first_class, link.address.has_id, link.address.shape[0]


def card_at(document: Document, element: HtmlElement) -> Card | None:
    """The card that this element is known to be. Its advert is what it links to most plainly."""
    links = list(links_among(document, element.iter()))
    links = links or list(links_among(document, element.iterancestors("a")))
    votes: Counter[str] = Counter()
    for link in links:
        is_heading = any(outer.tag in HEADINGS for outer in lineage(link.element, 3))
        votes[link.address.identity] += 1 + link.address.has_id + 2 * is_heading
    best = max(links, key=lambda link: votes[link.address.identity], default=None)
    return Card(best.address, (element,), element) if best else None
