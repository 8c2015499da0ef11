"""An advert's title and address in markup."""

import re
from collections.abc import Iterable, Iterator, Sequence

from lxml.html import HtmlElement

from listings.readers.automatic.card_bounds import Card
from listings.readers.automatic.document import Document
from listings.readers.automatic.hints import any_of, hints, lineage
from listings.readers.automatic.links import links_among
from listings.readers.automatic.outline import HEADINGS, Line, Outline
from listings.readers.automatic.statements import Statement
from listings.readers.automatic.volatile import is_volatile, steady_line
from listings.readers.markup import one_line
from listings.readers.values.numbers import fold
from listings.readers.values.prices import find_prices, says_on_request

_TITLE_HINT = re.compile(r"\b(?:title|titel|titre|titulo|titolo|headline|heading|name)\b")
_BADGE_HINT = re.compile(r"\b(?:badge|ribbon|flag|sr only|visually hidden|icons?|counter|views)\b")
_BADGE = any_of(
    r"\W*(?:new|neu|nouveau|nuevo|nuovo|nieuw|nowe|novo|ny|нов[ао]?|新着|top|vip|premium|featured"
    r"|sponsored|reserved|reserviert)\W*"
)
_CALL_TO_ACTION = any_of(
    r"\W*(?:(?:view|see|show|read|more|full|mehr|zum|zur|voir|ver|vedi|bekijk|zobacz|виж)\b.{0,16}"
    r"|details?|détails|exposé|weiter|contact\w*|kontakt\w*|save|merken|詳細.{0,5})\W*"
)
_ADDRESS_HINT = re.compile(
    r"\b(?:addr|ad+res+e?|location|locality|localisation|localizacion|ubicacion|direccion"
    r"|indirizzo|lokalizacja|standort|ort|place|city)\b"
)
_ADDRESS_LABEL = any_of(
    r"(?:ad+res+[ea]?|anschrift|standort|ort|lage|location|localisation|dirección|ubicación"
    r"|indirizzo|morada|endereço|localização|lokalizacja|lokalita|osoite|адрес|местоположение"
    r"|所在地|住所) ?: ?(.{3,120})$"
)
SELLER_HINT = re.compile(
    r"\b(?:agent|agency|broker|seller|contact|kontakt|anbieter|makler|advertiser|branch|office"
    r"|company|dealer|realtor|footer|breadcrumbs?)\b"
)
_MAP_WORDS = any_of(r"\b(?:map|karte|carte|mapa|mappa|kaart)\b|карта|地図")


def heading_text(outline: Outline, element: HtmlElement) -> str | None:
    """The text of a heading or link, without the badges and counters set into it."""
    lines = []
    for line in outline.lines(outline.span(element)):
        kept = [
            piece.text if piece.owner is element or not _is_badge(piece.owner, piece.text) else " "
            for piece in line.pieces
        ]
        lines.append("".join(kept))
    return steady_line(" ".join(lines))


def _is_badge(owner: HtmlElement, text: str) -> bool:
    if owner.tag == "button" or (len(text) < 25 and _BADGE_HINT.search(hints(owner))):
        return True
    return owner.tag not in ("a", "mark", "em") and bool(_BADGE.fullmatch(text[:30]))


def card_title(document: Document, card: Card, lines: Sequence[Line]) -> str | None:
    return next(filter(_is_title, _title_candidates(document, card, lines)), None)


def _title_candidates(
    document: Document, card: Card, lines: Sequence[Line]
) -> Iterator[str | None]:
    outline = document.outline
    inner = [e for row in card.elements for e in row.iter() if e in outline.spans]
    own = [
        link.element
        for link in links_among(document, (e for e in inner if e.tag == "a"))
        if link.address.identity == card.address.identity
    ]
    short = [e for e in inner if 0 < len(outline.spans[e]) <= 6]
    for element in short:
        if element.tag in HEADINGS:
            linked = [a for a in element.iter("a") if a in own and outline.spans[a]]
            yield heading_text(outline, linked[0] if len(linked) == 1 else element)
    for element in short:
        names = hints(element)
        is_named = _TITLE_HINT.search(names) and not SELLER_HINT.search(names)
        if is_named and not _holds_price(outline, element):
            yield heading_text(outline, element)
    texts = [heading_text(outline, a) for a in own if a in short and not _holds_price(outline, a)]
    yield from sorted(filter(None, texts), key=len, reverse=True)
    yield from (steady_line(a.get("title") or a.get("aria-label")) for a in own)
    worded = [line.text for line in lines if not is_volatile(line.text) and len(line.text) <= 150]
    yield from (text for text in worded if len(text) >= 12 and not _has_price(text))
    yield from (steady_line(e.get("alt")) for e in inner if e.tag == "img")
    yield from worded


def _holds_price(outline: Outline, element: HtmlElement) -> bool:
    return len(outline.spans[element]) > 1 and _has_price(outline.text(element))


def _has_price(text: str) -> bool:
    return any(find_prices(fold(text)))


def _is_title(text: str | None) -> bool:
    if not text or len(text) > 300 or _CALL_TO_ACTION.fullmatch(text) or _BADGE.fullmatch(text):
        return False
    rest = fold(text)
    for _, start, end in reversed(list(find_prices(rest))):
        rest = rest[:start] + rest[end:]
    letters = sum(map(str.isalpha, rest))
    is_price = len(rest) < len(fold(text)) and letters < 12
    return letters >= 2 and not is_price and not (says_on_request(text) and len(text) < 25)


def address_among(
    outline: Outline, elements: Iterable[HtmlElement], found: Sequence[Statement]
) -> str | None:
    """An address that a label, a tag or a class announces, unless it is the seller's."""
    for statement in found:
        is_labelled = len(statement.text) <= 160 and _ADDRESS_LABEL.match(statement.text)
        if is_labelled and not _is_the_sellers(outline, statement.line.owner):
            text = statement.line.text
            return steady_line(text if statement.label else re.split("[:：]", text, maxsplit=1)[-1])
    for element in elements:
        if not 0 < len(outline.spans[element]) <= 6:
            continue
        is_named = element.tag == "address" or _ADDRESS_HINT.search(hints(element))
        if is_named and not _is_the_sellers(outline, element):
            lines = [line.text for line in outline.lines(outline.spans[element])]
            address = _address_of(lines)
            if address and 3 <= len(address) <= 140 and not _has_price(address):
                return address
    return None


def _address_of(lines: list[str]) -> str | None:
    kept = [
        text.strip(", ")
        for line in lines
        if (text := steady_line(line))
        and not _MAP_WORDS.search(text)
        and not _ADDRESS_LABEL.match(f"{text.rstrip(':')}: ...")
    ]
    return one_line(", ".join(kept)) if any(map(str.isalpha, "".join(kept))) else None


def _is_the_sellers(outline: Outline, element: HtmlElement) -> bool:
    return any(
        len(outline.span(outer)) <= 40 and SELLER_HINT.search(hints(outer))
        for outer in lineage(element, 6)
        if outer in outline.spans and outer.find(".//h1") is None
    )
