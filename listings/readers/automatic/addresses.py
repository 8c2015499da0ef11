"""Where the home is, as opposed to where its seller is."""

import re
from collections.abc import Iterable, Iterator, Sequence

from lxml.html import HtmlElement

from listings.readers.automatic.hints import any_of, hints, lineage
from listings.readers.automatic.outline import Line, Outline
from listings.readers.automatic.regions import is_the_sellers
from listings.readers.automatic.statements import Statement
from listings.readers.automatic.volatile import is_volatile, steady_line
from listings.readers.values.prices import has_price
from listings.readers.values.sizes import parse_area

_HINT = re.compile(
    r"\b(?:addr|ad+res+e?|location|locality|localisation|localizacion|ubicacion|direccion"
    r"|indirizzo|lokalizacja|standort|ort|city)\b"
)
_LABEL = any_of(
    r"(?:ad+res+[ea]?|anschrift|(?:objekt)?standort|ort|lage|location|localisation|dirección"
    r"|ubicación|indirizzo|morada|endereço|localização|lokalizacja|lokalita|osoite|адрес"
    r"|местоположение|所在地|住所) ?: ?(.{3,120})$"
)
_TOWN = r"[A-ZÀ-ÞČŁŚŠŽŻ][^\W\d]{2}[^\d!?:]{0,40}"
_LOOKS_LIKE_ADDRESS = re.compile(
    # "Mill Lane 4, 1010 Town", in the forms of postcode that Europe has
    rf"(?:[^\d,:]{{3,40}}(?:\d[\w/ -]{{0,8}})?, )?"
    rf"(?:(?!19|20[0-3]\d )\d{{4}}(?: ?[A-Z]{{2}}|-\d{{3}})?|\d{{5}}"
    rf"|\d\d-\d{{3}}|\d{{3}} \d\d) {_TOWN}"
    r"|.{3,70}, [A-Z]{2} \d{5}|.{3,70},.{0,25} [A-Z]{1,2}\d[A-Z\d]?(?: \d[A-Z]{2})?"
    r"|(?:гр\.|град|ул\.|ul\.|Via|Viale|Rue|Avenue|Calle|Avenida|Rua) .{3,70}"
    r"|(?:東京都|北海道|京都府|大阪府|\w{2,3}県)\w{1,8}[市区町村郡].{0,30}"
)
_DISTANCE = re.compile(r" ?\((?:ca\. )?[\d.,]{1,6} ?(?:km|mi|miles)\)")
_MAP_WORDS = any_of(r"\b(?:map|karte|carte|mapa|mappa|kaart)\b|карта|地図")
_BRACKETED_NAME = re.compile(rf"\(({_TOWN})\)")
_ENDS_IN_TOWN = re.compile(rf", \d{{4,5}} {_TOWN}$")
_LONGEST = 140


def address_among(
    outline: Outline, elements: Iterable[HtmlElement], found: Sequence[Statement]
) -> str | None:
    """What a label, a tag or a class announces, or else a line in the form of an address."""
    for owner, text in _candidates(outline, elements, found):
        address = steady_line(_DISTANCE.sub("", text))
        if address and _is_plausible(address) and not is_the_sellers(outline, owner):
            return address
    return None


def is_only_a_town(address: str | None, postcode: str | None) -> bool:
    return not address or bool(postcode and address.startswith(postcode) and "," not in address)


def place_after_title(outline: Outline, headline: HtmlElement, description: str) -> str | None:
    """Classified ads end their headline with the neighbourhood, in brackets and set apart."""
    span = outline.span(headline)
    match = (
        _BRACKETED_NAME.fullmatch(outline.pieces[span[-1]].text.strip()) if len(span) > 1 else None
    )
    # A status such as "(Reserved)" is the site's word, which the seller's text does not repeat.
    return match[1] if match and match[1] in description else None


def adds_country(fuller: str | None, address: str | None) -> bool:
    """Whether all that one has more comes after the other's postcode and town."""
    start, _, end = (fuller or "").rpartition(", ")
    return start == address and bool(_ENDS_IN_TOWN.search(start)) and not re.search(r"\d", end)


def _candidates(
    outline: Outline, elements: Iterable[HtmlElement], found: Sequence[Statement]
) -> Iterator[tuple[HtmlElement, str]]:
    short = [statement for statement in found if len(statement.line.text) <= _LONGEST]
    for statement in short:
        if _LABEL.match(statement.text):
            text = statement.line.text
            value = text if statement.label else re.split("[:：]", text, maxsplit=1)[-1]
            yield statement.line.owner, value
    named = {
        element: None
        for element in elements
        if 0 < len(outline.spans[element]) <= 6
        and (element.tag == "address" or _HINT.search(hints(element)))
    }
    for element in named:
        inner = [e for e in element.iterdescendants() if e in named]
        # One named part is the address inside its box. Several are its street and its town.
        is_box = len({outline.spans[e] for e in inner}) == 1 and element.tag != "address"
        is_part = is_box and re.search("city|locality", hints(inner[0]))
        holder = inner[0] if is_box and not is_part else element
        yield element, _joined(outline.lines(outline.spans[holder]))
    for statement in short:
        line = statement.line
        for text, owner in ((line.text, line.owner), *((p.text, p.owner) for p in line.pieces[1:])):
            if _LOOKS_LIKE_ADDRESS.fullmatch(_DISTANCE.sub("", text.strip())):
                yield owner, text


def _joined(lines: Sequence[Line]) -> str:
    texts = (
        "".join(piece.text for piece in line.pieces if not _is_control(piece.owner, piece.text))
        for line in lines
    )
    return ", ".join(
        text.strip(", \n\t")
        for text in texts
        if text.strip() and not _LABEL.match(f"{text.strip().rstrip(':')}: ...")
    )


def _is_control(owner: HtmlElement, text: str) -> bool:
    is_button = any(element.tag == "button" for element in lineage(owner, 2))
    is_map_link = len(text.strip()) < 30 and "," not in text and _MAP_WORDS.search(text)
    return is_volatile(text.strip()) or bool(is_map_link) or (is_button and "," not in text)


def _is_plausible(address: str) -> bool:
    is_prose = len(address.split()) > (
        6 if address.endswith((".", "!")) or "," not in address else 20
    )
    is_worded = any(map(str.isalpha, address)) and 3 <= len(address) <= _LONGEST
    return is_worded and not (is_prose or has_price(address) or parse_area(address))
