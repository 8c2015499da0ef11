"""Whether a page is one event, a list of them, or a notice in the place of either."""

from collections.abc import Callable

from listings.items import PageKind
from listings.readers.events import vocabulary as words
from listings.readers.events.cards import Card
from listings.readers.events.labels import Label
from listings.readers.events.mentions import Mention, Role
from listings.readers.events.spelling import any_of, comparable, fold
from listings.readers.events.survey import Survey
from listings.readers.events.titles import SECTION_NAME, document_title
from listings.readers.notices import gone_headlines, kind_without_content
from listings.urls import url_key

_OUT_OF_ORDER = any_of(
    r"メンテナンス(中|のお知らせ|を(実施|行))|^メンテナンス$|現在ご利用いただけません",
    r"(システム|サーバー?)エラー|エラーが発生|^エラー\W*($|\|)",
    r"^\W*(50[0-4]|40[0-3])\W*($|error|forbidden|bad|unauth)|^error\b\W*($|\d|\||establishing)",
    r"internal server error|bad gateway|gateway time-?out|(service|temporarily) unavailable",
    r"(under|down for|scheduled) maintenance|^maintenance\W*$|wartungsarbeiten",
    r"something went wrong|an error (has )?occurred",
)
_EMPTY_MOUNT = (
    "//div[@id='app' or @id='root' or @id='__next' or @id='__nuxt'][not(normalize-space())]"
)
_WAITING = any_of(
    r"待合室|順番にご案内|waiting room|you are (now )?in (line|the queue)|server is (too )?busy"
)
_SHELL = any_of(r"javascript|^\W*(now )?loading|読み込み中|ロード中")
_NO_EVENTS = any_of(
    r"(公演|イベント|ライブ|予定|情報|スケジュール|記事)[はが].{0,8}(ありません|ございません)",
    r"\bno (upcoming |scheduled |current )?(events|shows|concerts|dates)\b",
    r"keine (\w+ )?(veranstaltungen|termine)",
)
_BUTTON = any_of(r"チケット|申し?込|購入|受付|予約|アクセス|地図|\b(tickets?|buy|apply|map)\b")
_STATED = (Role.PERFORMANCE, Role.ROUND, Role.CLOSING)
_MOST_NOTICE_TEXT = 600
_MOST_SHELL_TEXT = 60
_LEAST_TEXT = 12


def notice_kind(survey: Survey, has_links: bool) -> PageKind | None:
    """GONE, BLOCKED or UNKNOWN for a page that shows a notice instead of its content."""
    page, lines = survey.page, survey.lines
    headlines = [document_title(page), *(line.text for line in lines if line.rank == 1)]
    has_dates = bool(survey.schema_events) or any(m.role in _STATED for m in survey.mentions)
    gone = set(gone_headlines(page))
    if gone and (gone & set(headlines) or not (has_dates or has_links)):
        return PageKind.GONE
    is_short = sum(len(line.text) for line in lines) <= _MOST_NOTICE_TEXT
    is_broken = any(_OUT_OF_ORDER.search(fold(text)) for text in headlines)
    if (has_dates or has_links) and not (is_broken and is_short):
        return None
    kind = kind_without_content(page)
    if kind is PageKind.BLOCKED or (is_short and _says(survey, _WAITING.search)):
        return PageKind.BLOCKED
    if says_no_events(survey) or kind is PageKind.SEARCH:
        return None
    if kind is PageKind.GONE and is_short:
        return kind
    if is_broken or (is_short and _says(survey, _OUT_OF_ORDER.search)) or _is_shell(survey):
        return PageKind.UNKNOWN
    return None


def says_no_events(survey: Survey) -> bool:
    return _says(survey, _NO_EVENTS.search)


def has_list_title(survey: Survey) -> bool:
    """Whether it is headed "Events" or the like, and by nothing more particular."""
    firsts = [line.folded for line in survey.lines if line.rank == 1 and not line.row.is_all_link]
    title = fold(document_title(survey.page)).replace(" - ", "|").split("|")[0].strip()
    return any(SECTION_NAME.search(text) for text in [*firsts[-1:], title])


def describes_event(survey: Survey, cards: list[Card]) -> bool:
    """Whether the page itself gives an event, and not only the cards of other pages."""
    names = {comparable(event.name or "") for event in survey.schema_events}
    here = url_key(survey.page.url)
    linked = {url_key(card.url) for card in cards}
    urls = {url_key(event.url) for event in survey.schema_events if event.url}
    is_elsewhere = has_list_title(survey) or urls & linked or (urls and len(cards) > 1)
    if len(names) == 1 and (urls == {here} or not is_elsewhere):
        return True
    if not has_list_title(survey) and not any(card.is_dated for card in cards):
        has_day = any(mention.role is Role.PROBABLY_PERFORMANCE for mention in survey.mentions)
        has_label = any(place.label is Label.PERFORMANCE for place in survey.places)
        if (has_day and len(linked) < 4) or (has_label and not cards):
            return True
    stated = [mention for mention in survey.mentions if mention.role in _STATED]
    outside = _outside(survey, [card for card in cards if not _is_part_of_event(card)], stated)
    if len(linked) > 1 and has_list_title(survey):
        return len(outside) > max(len(stated) - len(outside), len(linked))
    return bool(outside) and (len(linked) < 3 or len(outside) * 4 >= len(stated) - len(outside))


def is_clearly_list(survey: Survey, cards: list[Card], link_count: int) -> bool:
    if describes_event(survey, cards):
        return False
    if not link_count:
        return has_list_title(survey) and says_no_events(survey)
    if has_list_title(survey) and (link_count > 1 or any(card.is_dated for card in cards)):
        return True
    rows = {row for card in cards for row in card.rows}
    inside = sum(len(line.text) for line in survey.lines if line.row_index in rows)
    is_mostly_cards = inside * 2 > sum(len(line.text) for line in survey.lines)
    dated = sum(card.is_dated for card in cards)
    return link_count > 1 and (
        not cards or dated > 4 or (is_mostly_cards and (dated > 1 or link_count > 2))
    )


def _is_part_of_event(card: Card) -> bool:
    """A round's card is, and so is a tour date whose link is its venue or a "buy" button."""
    text, title = fold(card.anchor.text), fold(card.title or "")
    is_button = len(text) <= 16 and _BUTTON.search(text)
    is_venue = any(match.end() == len(text) < 16 for match in words.VENUE_WORD.finditer(text))
    name = words.ROUND_NAME.search(title)
    return bool(is_button or is_venue or (name and name.start() < 6 and len(title) < 24))


def _outside(survey: Survey, cards: list[Card], mentions: list[Mention]) -> list[Mention]:
    rows = {row for card in cards for row in card.rows}
    return [mention for mention in mentions if survey.lines[mention.index].row_index not in rows]


def _is_shell(survey: Survey) -> bool:
    """Whether it has next to nothing but what scripts would fill in."""
    texts = [line.text for line in survey.lines if not line.row.is_all_link]
    length = sum(len(text) for text in texts if not _SHELL.search(text))
    if any(map(_SHELL.search, texts)) or survey.page.tree.xpath(_EMPTY_MOUNT):
        return length < _MOST_SHELL_TEXT
    return length < _LEAST_TEXT and not any(line.rank for line in survey.lines)


def _says(survey: Survey, search: Callable[[str], object]) -> bool:
    return any(
        search(line.folded)
        for line in survey.lines
        if len(line.text) < 200 and not line.row.is_all_link
    )
