"""A page with the noise taken out that the rules are known not to read, for a cheap comparison.

Everything else stays, so two pages with one sketch have one reading.
"""

import re
from collections.abc import Iterable, Iterator
from copy import deepcopy
from hashlib import sha256
from itertools import takewhile

from lxml import etree
from lxml.html import HtmlElement

from listings.readers.automatic.document import Document
from listings.readers.automatic.embedded import holds_state
from listings.readers.automatic.hints import lineage
from listings.readers.automatic.outline import Outline
from listings.readers.automatic.paging import may_hold_pager
from listings.readers.automatic.regions import (
    announces_suggestions,
    is_box,
    is_classed_as_suggestions,
    is_one_of_many,
)
from listings.readers.automatic.volatile import is_lone_counter, without_visit
from listings.readers.json_ld import without_noise
from listings.readers.markup import HEADINGS, is_hidden, one_line
from listings.readers.notices import NOTICE_BOX, has_challenge_mark, says_no_results, says_removed
from listings.readers.page import Page

_UNREAD_ATTRIBUTES = (
    *("nonce", "integrity", "action", "data-nonce", "data-token", "data-csrf"),
    *("data-csrf-token", "data-timestamp", "data-views"),
)
_READ_META = re.compile(r"og:|product:|description$", re.IGNORECASE)
_READ_LINK = re.compile(r"canonical|next", re.IGNORECASE)
_DIGIT = re.compile(r"\d")
_SHORT_LEAVES = "//*[not(*)][string-length() < 80][translate(., '0123456789', '') != .]"
_IS_STRUCTURED = etree.XPath("boolean(ancestor-or-self::*[@itemprop])")
_PROMINENT_TAGS = frozenset({"title", "a", "script", *HEADINGS})


def sketch(page: Page) -> str:
    """A hash. The work is done on a copy, mostly inside lxml."""
    document = Document(page)
    if document.page is not page:
        return _hashed(without_noise(page.text))
    tree = deepcopy(page.tree)
    scripts = [_data_in(script) for script in tree.iter("script")]
    _empty_unread_elements(tree)
    examined: set[HtmlElement] = set()
    for box in list(suggestion_boxes(tree)):
        if box not in examined:
            examined.update(box.iter())
            _empty_if_unread(document, box)
    _level_counters(tree)
    links = list(_take_out_links(tree))
    markup = etree.tostring(tree, encoding="utf-8")
    return _hashed(markup, str(has_challenge_mark(page)), *links, *filter(None, scripts))


def _take_out_links(tree: HtmlElement) -> Iterator[str]:
    for element in tree.iter("a", "img"):
        name = "href" if element.tag == "a" else "src"
        if "=" in (link := element.get(name, "")):
            element.set(name, "=")
            yield without_visit(link)


def _hashed(*parts: str | bytes) -> str:
    encoded = (p if isinstance(p, bytes) else p.encode(errors="surrogatepass") for p in parts)
    return sha256(b"\0".join(encoded)).hexdigest()


def _data_in(script: HtmlElement) -> str | None:
    kind = script.get("type", "")
    is_read = "ld+json" in kind or holds_state(script)
    return f"{kind} {without_noise(script.text or '')}" if is_read else None


def _empty_unread_elements(tree: HtmlElement) -> None:
    for element in list(tree.iter("script", "style", "iframe", "meta", "link", "input")):
        if element.get("itemprop") is not None:
            continue
        if element.tag == "meta":
            is_read = bool(_READ_META.match(element.get("property") or element.get("name") or ""))
        else:
            is_read = element.tag == "link" and bool(_READ_LINK.search(element.get("rel", "")))
        if element.tag in ("input", "iframe"):
            for name in ("value", "src"):
                # A component's data may be handed to it in a hidden field.
                if not element.get(name, "").startswith(("{", "[")):
                    element.attrib.pop(name, None)
        elif not is_read:
            element.clear(keep_tail=True)
    etree.strip_attributes(tree, *_UNREAD_ATTRIBUTES)


def suggestion_boxes(tree: HtmlElement) -> Iterator[HtmlElement]:
    """Some of those that the rules leave out: the ones whose bounds are beyond doubt."""
    boxes = [box for box in _announced_boxes(tree) if box.find(".//a") is not None]
    cards = _possible_cards(tree, boxes) if boxes else set()
    # All of a card is read, even a price beside a badge that is classed "recommended".
    return (box for box in boxes if cards.isdisjoint(box.iterancestors()))


def _possible_cards(tree: HtmlElement, boxes: list[HtmlElement]) -> set[HtmlElement]:
    """What holds a link of its own that is numbered, or any link and is an item of a list."""
    suggested = {anchor for box in boxes for anchor in box.iter("a")}
    links = [anchor for anchor in tree.iter("a") if anchor not in suggested]
    numbered = _around(link for link in links if _DIGIT.search(link.get("href", "")))
    items = {e for e in _around(links) if e.tag in ("li", "article", "tr") or is_one_of_many(e)}
    return (numbered | items) - _around(tree.iter("h1", "main", "body"))


def _around(elements: Iterable[HtmlElement]) -> set[HtmlElement]:
    """These and their ancestors."""
    found: set[HtmlElement] = set()
    for element in elements:
        found.update(takewhile(lambda outer: outer not in found, lineage(element)))
    return found


def _announced_boxes(tree: HtmlElement) -> Iterator[HtmlElement]:
    for box in tree.iter("section", "aside", "div", "ul"):
        if len(box) and is_classed_as_suggestions(box) and is_box(box):
            yield box
    for heading in tree.iter(*HEADINGS[1:]):
        text = None if len(heading) else one_line(heading.text)
        first = heading.getnext()
        if not text or first is None or first.tag == heading.tag:
            continue
        if announces_suggestions(heading, text) and not is_hidden(heading):
            yield from _under_heading(first)


def _under_heading(first: HtmlElement) -> Iterator[HtmlElement]:
    yield first
    if is_one_of_many(first) and not is_hidden(first) and Outline(first).pieces:
        for sibling in first.itersiblings():
            if sibling.tag != first.tag:
                break
            yield sibling


def _empty_if_unread(document: Document, box: HtmlElement) -> None:
    """Notices, pagers and data are looked for everywhere. Lengths of text count as distances."""
    pieces = Outline(box).pieces
    if len(pieces) <= 2 or any(map(_is_read_anywhere, box.iter())) or may_hold_pager(document, box):
        return
    if not any(says_removed(piece.text) or says_no_results(piece.text) for piece in pieces):
        del box[:]
        box.text = str(len(pieces))


def _is_read_anywhere(element: HtmlElement) -> bool:
    return element.tag in ("h1", "main", "select", "meta") or any(
        name in ("itemscope", "itemprop")
        or value.startswith(('{"', "[{"))
        or (name in ("class", "role") and NOTICE_BOX.search(value))
        for name, value in element.items()
    )


def _level_counters(tree: HtmlElement) -> None:
    for element in tree.xpath(_SHORT_LEAVES):
        is_counter = element.tag not in _PROMINENT_TAGS and is_lone_counter(element.text or "")
        if is_counter and not _IS_STRUCTURED(element):
            element.text = "0 views"
