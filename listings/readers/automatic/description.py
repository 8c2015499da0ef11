"""The seller's text on a detail page."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from lxml.html import HtmlElement

from listings.readers.automatic.hints import any_of, hints, lineage
from listings.readers.automatic.outline import HEADINGS, Line, Outline
from listings.readers.automatic.volatile import steady_text
from listings.readers.automatic.wording import SELLER_HINT
from listings.readers.markup import BLOCK_TAGS

_HINT = re.compile(
    r"\bdesc\b|descri|beschreibung|[bo][em]s[ck]h?ri[jv]|\bopis|\bpopis|posting ?body"
)
_HEADING = any_of(
    r"\W*(?:(?:property|full) )?(?:description|(?:objekt)?beschreibung|descriptif|descripción"
    r"|descrizione|descrição|descriere|omschrijving|beschrijving|opis|popis|beskrivning|beskrivelse"
    r"|kuvaus|leírás|περιγραφή|описание|about this \w+|物件の特徴|備考)(?: \w+){0,3}\W*"
)
_CONTROL = any_of(
    r"\W*(?:(?:read|show|see) (?:more|less|full \w+)|(?:mehr|weniger) (?:anzeigen|lesen)"
    r"|weiterlesen|(?:voir|lire) (?:plus|moins|la suite)|(?:ver|leer) (?:más|menos|mais)|leggi tutto|lees meer"
    r"|pokaż więcej|виж (?:повече|още)|もっと見る)\W*"
)
_SMALL_PRINT = re.compile(r"cookie|consent|disclaimer|legal|newsletter|privacy|\bseo\b|modal")
_SHORTEST_PROSE = 60


def description_among(
    outline: Outline, elements: Sequence[HtmlElement], lines: Sequence[Line]
) -> str | None:
    """What a class or a heading calls the description, or else the largest block of prose."""
    allowed = {line.position + offset for line in lines for offset in range(len(line.pieces))}

    def text_of(span: range) -> str:
        kept = [p for p in span if p in allowed and outline.pieces[p].owner.tag != "button"]
        texts = (line.text for line in outline.lines(kept))
        own = (
            t for t in texts if len(t) > 60 or not (_HEADING.fullmatch(t) or _CONTROL.fullmatch(t))
        )
        return steady_text("\n".join(own)) or ""

    for spans in (_named(outline, elements), _headed(outline, lines), _prose(outline, lines)):
        texts = [text_of(span) for span in list(spans)[:30]]
        longest = max(map(len, texts), default=0)
        if longest >= 15:
            # A wrapper adds little to the text but controls and small print.
            return min((text for text in texts if len(text) >= 0.9 * longest), key=len)
    return None


def _named(outline: Outline, elements: Sequence[HtmlElement]) -> Iterator[range]:
    for element in elements:
        is_named = outline.spans[element] and _HINT.search(hints(element))
        if is_named and element.find(".//h1") is None and not _is_aside(outline, element):
            twins = [e for e in element.itersiblings() if hints(e) == hints(element)][:50]
            yield outline.span(element, *twins)


def _headed(outline: Outline, lines: Sequence[Line]) -> Iterator[range]:
    for line in lines:
        if len(line.text) > 40 or not _HEADING.fullmatch(line.text):
            continue
        if any(outer.tag in ("a", "button") for outer in lineage(line.owner, 3)):
            continue
        start = line.position + len(line.pieces)
        holder = next((e for e in lineage(line.owner, 5) if outline.spans[e].stop > start), None)
        if holder is not None:
            rank = next((e.tag for e in lineage(line.owner, 3) if e.tag in HEADINGS), "h6")
            ends = (
                outline.span(h).start for h in holder.iter(*HEADINGS) if str(h.tag) <= str(rank)
            )
            yield range(start, min([*(e for e in ends if e >= start), outline.spans[holder].stop]))


def _prose(outline: Outline, lines: Sequence[Line]) -> Iterator[range]:
    sizes: Counter[HtmlElement] = Counter()
    blocks: dict[HtmlElement, list[HtmlElement]] = {}
    for line in lines:
        if len(line.text) < _SHORTEST_PROSE and not line.text.endswith(("。", ".", "!")):
            continue
        block = next((e for e in lineage(line.owner, 6) if e.tag in BLOCK_TAGS), line.owner)
        if block.tag in HEADINGS or line.owner.tag in ("a", "label") or _is_aside(outline, block):
            continue
        parent = block.getparent()
        holder = parent if block.tag == "p" and parent is not None else block
        sizes[holder] += len(line.text)
        blocks.setdefault(holder, []).append(block)
    for holder, _ in sizes.most_common(1):
        if holder.find(".//h1") is None or blocks[holder][0] is not holder:
            yield outline.span(*blocks[holder])


def _is_aside(outline: Outline, element: HtmlElement) -> bool:
    return any(
        len(outline.spans[outer]) <= 40
        and outer.find(".//h1") is None
        and (SELLER_HINT.search(names := hints(outer)) or _SMALL_PRINT.search(names))
        for outer in lineage(element, 5)
    )
