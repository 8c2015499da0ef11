"""The part of a list that belongs to one link."""

from bisect import bisect_left
from dataclasses import dataclass
from itertools import islice

from listings.readers.events import vocabulary as words
from listings.readers.events.date_spans import spans_in
from listings.readers.events.labels import name_in
from listings.readers.events.layout import Anchor, Box, Row
from listings.readers.events.lines import steady
from listings.readers.events.own_content import heading_rank
from listings.readers.events.spelling import any_of, fold, without
from listings.readers.events.survey import Survey

_CARD_CLASS = any_of(r"item|card|entry|post|row|box|cassette")
_TITLE_CLASS = any_of(r"title|ttl|name|summary")
_LIST_TAGS = frozenset({"ul", "ol", "table", "tbody", "main", "body", "html"})
_BUTTON_TEXT = any_of(
    r"^\W*(詳細|詳しく|くわしく|こちら|続き).{0,10}$",
    r"^\W*((read |view |learn |see |find out )?(more|details?)|(more )?info|mehr( \w+)?)\W*$",
)
_BADGE = any_of(r"^(先着|抽選|new!?) ")
_MOST_ROWS = 40
_MOST_CHILDREN = 120
_MOST_LINKS_ON_LINE = 12


@dataclass(frozen=True, slots=True)
class Card:
    anchor: Anchor
    url: str
    rows: range
    title: str | None
    text: str
    is_dated: bool
    # It has a heading, a picture or several lines, as an entry of a menu has not.
    is_rich: bool


def cards_of(survey: Survey, links: list[tuple[Anchor, str]]) -> list[Card]:
    """For links that stand alike in the page, in page order."""
    starts = [anchor.box.start for anchor, _ in links]
    cards = []
    for number, (anchor, url) in enumerate(links):
        first, last = max(number - 8, 0), number + 9
        rivals = [starts[n] for n in range(first, min(last, len(links))) if links[n][1] != url]
        box = _card_box(survey, anchor, rivals)
        rows = _with_neighbours(survey, box, rivals)
        cards.append(_card(survey, anchor, url, box, rows))
    return cards


def _card_box(survey: Survey, anchor: Anchor, rivals: list[int]) -> Box:
    rows, card = survey.layout.rows, anchor.box
    for box in islice(anchor.box.outwards(), 1, 8):
        holds_rival = bisect_left(rivals, box.end) > bisect_left(rivals, box.start)
        is_large = box.end - box.start > _MOST_ROWS or _is_crowded(box)
        if holds_rival or box.tag in _LIST_TAGS or is_large:
            break
        is_entry = box.tag in ("li", "tr", "article")
        held = rows[box.start : box.end]
        if any(heading_rank(row.box) == 1 and not row.anchors for row in held):
            break
        # Without a sibling to bound it, only markup says where a card ends.
        is_marked = is_entry or _CARD_CLASS.search(box.names) or box.end - box.start <= 4
        if rivals or is_marked:
            card = box
        if is_entry:
            break
    return card


def _is_crowded(box: Box) -> bool:
    return next(islice(box.element, _MOST_CHILDREN, None), None) is not None


def _with_neighbours(survey: Survey, box: Box, rivals: list[int]) -> range:
    """A <dd> goes with its <dt>, and a heading with the text up to the next one."""
    rows, start, end = survey.layout.rows, box.start, box.end
    if box.tag == "dd" and start and rows[start - 1].box.tag == "dt":
        start -= 1
    elif box.tag == "dt" or heading_rank(box):
        limit = min(
            box.parent.end if box.parent else end, end + 8, *(r for r in rivals if r >= end)
        )
        while end < limit and not heading_rank(rows[end].box) and rows[end].box.tag != "dt":
            end += 1
    return range(start, end)


def _card(survey: Survey, anchor: Anchor, url: str, box: Box, extent: range) -> Card:
    rows = survey.layout.rows[extent.start : extent.stop]
    if any(len(row.anchors) > _MOST_LINKS_ON_LINE for row in rows):
        rows = [Row(anchor.text, anchor.box)]
    texts = [text for row in rows if (text := steady(row.text))]
    alts = [alt for image in box.element.iter("img") if (alt := image.get("alt", "").strip())]
    undated = [text for text in texts if not spans_in(fold(text), survey.order)]
    marked = [
        steady(row.text)
        for row in rows
        if heading_rank(row.box) or _TITLE_CLASS.search(row.box.element.get("class", ""))
    ]
    linked = [steady(anchor.text)] if anchor.box.end - anchor.box.start == 1 else []
    # The shortest lines are badges, such as "LIVE".
    candidates = [*linked, *marked, *sorted(undated, key=lambda text: len(text) < 6), *alts, *texts]
    title = next(filter(_is_title, candidates), None)
    return Card(
        anchor,
        url,
        extent,
        title=title and without(_BADGE, title),
        text="\n".join(dict.fromkeys([*texts, *alts])),
        is_dated=len(undated) < len(texts) or box.element.find(".//time") is not None,
        is_rich=bool(marked) or len(texts) > 1 or box.element.find(".//img") is not None,
    )


def _is_title(text: str) -> bool:
    name = fold(name_in(text))
    labels = (_BUTTON_TEXT, words.TICKET_SECTION, words.PERFORMANCE_LABEL, words.VENUE_LABEL)
    return bool(name) and not any(label.search(name) for label in labels)
