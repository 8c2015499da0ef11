"""The headings that each line stands under, whether they are markup or only marked in text."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from itertools import accumulate

from listings.readers.events import vocabulary as words
from listings.readers.events.labels import (
    BULLETS,
    Label,
    is_selector,
    name_in,
    selectors_in,
    split_field,
)
from listings.readers.events.lines import Line, Lines
from listings.readers.events.spelling import any_of, fold

_TEXT_RANK = 7
_LONGEST_HEADING = 120
_LONGEST_PLAIN_HEADING = 50
_DEEPEST = 12
_TITLE_CLASS = any_of(r"title|ttl|head(ing|line)?(?![a-z])|name(?![a-z])|midashi")
_PRICE = re.compile(r"\d ?円|[¥￥$€] ?\d")
# A label that says nothing about which round it belongs to.
GENERIC_LABEL = any_of(
    r"(チケットの?|トレード|抽選|先行)?[おご]?(受付け?|申し?込み?|応募|エントリー|販売|発売|予約|購入|募集){0,2}"
    r"(開始|終了|予定|締め?切り?)?(期間中?|日時|日程|日|時間|期限|締め?切り?|開始|終了)は?$",
    r"^(チケット)?(受付|申込|販売|発売)$",
    r"\b((application|entry|sales?) (period|window|deadline|dates?|opens?|starts?|ends?|closes?)"
    r"|apply( within| between| from| by)?|deadline|period|(?<!general )on.?sale( date)?)$",
)


class Topic(Enum):
    ROUND = auto()
    # May name a round, as "2DAYS通し視聴チケット" does.
    OFFER = auto()
    SELECTOR = auto()
    VENDOR = auto()
    TICKETS = auto()
    MERCHANDISE = auto()
    OVERVIEW = auto()
    UNKNOWN = auto()


@dataclass(frozen=True, slots=True)
class Heading:
    index: int
    name: str
    topic: Topic
    rank: int
    # Headings of one style are siblings, whatever marks them.
    style: str
    # The first line beyond the element that it heads.
    limit: int


@dataclass(frozen=True, slots=True)
class Place:
    """Where a line stands."""

    # Outermost first. A heading stands under itself.
    headings: tuple[Heading, ...]
    label: Label | None
    value: str

    @property
    def is_about_merchandise(self) -> bool:
        for heading in reversed(self.headings):
            if heading.topic is Topic.MERCHANDISE:
                return True
            if words.SURELY_TICKETS.search(fold(heading.name)):
                return False
        return False


def topic_of(name: str) -> Topic:
    text = fold(name)
    if words.MERCHANDISE.search(text) and not words.SURELY_TICKETS.search(text):
        return Topic.MERCHANDISE
    if words.TICKET_SECTION.search(text):
        return Topic.TICKETS
    if words.OVERVIEW_SECTION.search(text):
        return Topic.OVERVIEW
    if words.ROUND_NAME.search(text):
        return Topic.ROUND
    if words.VENDOR.search(text) and len(text) <= 20:
        return Topic.VENDOR
    if words.LOOSE_ROUND_NAME.search(text):
        return Topic.OFFER
    return Topic.SELECTOR if is_selector(text) and len(text) <= 30 else Topic.UNKNOWN


def outline_of(lines: Lines) -> list[Place]:
    dated = [0, *accumulate(bool(line.spans) for line in lines)]
    stack: list[Heading] = []
    places = []
    for index, line in enumerate(lines):
        stack = [heading for heading in stack if heading.limit > index]
        label, value = split_field(line.text)
        name = _heading_name(line, label, value)
        topic = topic_of(name)
        if name and (style := _style(line, topic, label)):
            rank = line.rank or _TEXT_RANK
            heading = Heading(index, name, topic, rank, style, _limit(lines, index, dated))
            stack = [*_outer(stack, heading)[-_DEEPEST:], heading]
        elif line.rank:
            # "受付期間" belongs to the heading before it even if it is set in the same size.
            keeps_equal = label not in (Label.PERFORMANCE, Label.VENUE, Label.ARTIST, Label.TITLE)
            stack = [heading for heading in stack if heading.rank < line.rank + keeps_equal]
        elif label is Label.TITLE:
            stack = [heading for heading in stack if heading.rank < _TEXT_RANK]
        places.append(Place(tuple(stack), label, value))
    return places


def _heading_name(line: Line, label: Label | None, value: str) -> str:
    if label is Label.TARGET and value:
        return " ".join(selectors_in(value))
    if len(line.text) > _LONGEST_HEADING:
        return ""
    if line.spans:
        # "東京公演 7月18日" heads the lines after it just as "東京公演" does.
        name = name_in(line.text[: line.spans[0].start])
        if line.rank:
            return name or line.text
        return name if topic_of(name) is Topic.SELECTOR and label is None else ""
    name = name_in(line.text)
    is_prose = words.SENTENCE.search(fold(name)) or _PRICE.search(line.folded)
    if not line.rank and (is_prose or line.folded.startswith(("※", "http"))):
        return ""
    if label is None:
        return name
    rest = GENERIC_LABEL.sub("", fold(name)).strip()
    if label is Label.ROUND and not value and rest:
        return name[: len(rest)] if rest != "チケット" else name
    return (
        name
        if not value and topic_of(rest or "-") is Topic.ROUND and label is not Label.OTHER_DATE
        else ""
    )


def _style(line: Line, topic: Topic, label: Label | None) -> str | None:
    box, first = line.row.box, line.folded[0]
    if line.rank:
        return f"h{line.rank}"
    if box.tag in ("dt", "th", "summary", "caption"):
        return f"{box.tag}{sum(1 for outer in box.outwards() if outer.tag in ('dl', 'table'))}"
    if line.row.is_all_link and not line.links:
        return None
    if box.end - box.start == 1 and _TITLE_CLASS.search(box.element.get("class", "")):
        return box.element.get("class", "").split()[0]
    if first in "【[<〈《≪〔" or (
        first in BULLETS and (first != "・" or topic is not Topic.UNKNOWN)
    ):
        return first
    if label is Label.TARGET:
        return "target"
    if line.row.is_all_bold:
        return "bold"
    return _plain_style(line, topic)


def _plain_style(line: Line, topic: Topic) -> str | None:
    if topic is Topic.UNKNOWN or len(line.text) > _LONGEST_PLAIN_HEADING or ": " in line.folded:
        return "cell" if line.column and line.row.box.element.getprevious() is None else None
    name = fold(name_in(line.text))
    if topic in (Topic.MERCHANDISE, Topic.OVERVIEW, Topic.TICKETS):
        if name.startswith(("販売", "発売", "受付")):
            return None
        return "section" if len(name) <= 12 and ":" not in name and not line.links else None
    if re.fullmatch(r"配信(チケット|情報)|(チケット|公式)?(トレード|リセール)", name):
        return "section"
    if topic is Topic.OFFER and (line.row.is_all_link or re.search("[:、]", name)):
        return None
    if topic is Topic.SELECTOR:
        return (
            "day"
            if words.DAY_NAME.search(name)
            else "part"
            if words.PART_NAME.search(name)
            else "place"
        )
    return "vendor" if topic is Topic.VENDOR else "plain"


def _outer(stack: list[Heading], heading: Heading) -> list[Heading]:
    if heading.rank < _TEXT_RANK or heading.style == "section":
        return [outer for outer in stack if outer.rank < heading.rank]
    for depth, outer in enumerate(stack):
        # "【FC先行】" then "【DAY1】": one style, but the day belongs to the round.
        is_within = outer.topic is Topic.ROUND and heading.topic in (Topic.SELECTOR, Topic.VENDOR)
        holds = (
            outer.topic is Topic.SELECTOR
            and heading.topic is Topic.ROUND
            and depth == len(stack) - 1
        )
        is_sibling_cell = outer.style[:2] in ("dt", "th")
        if outer.style == heading.style and (is_sibling_cell or not (is_within or holds)):
            return stack[:depth]
    return stack


def _limit(lines: Lines, index: int, dated: list[int]) -> int:
    """A heading often has a wrapper of its own, so the element must hold something more."""
    for box in lines[index].row.box.outwards():
        end = lines.extent(box).stop
        is_whole = box.tag in ("section", "article", "li", "tr") and end > index + 1
        if is_whole or end - index > 3 or dated[max(end, index + 1)] > dated[index + 1]:
            return end
    return len(lines)
