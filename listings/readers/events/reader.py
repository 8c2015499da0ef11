"""What the crawl and `listings read` ask of event pages."""

from datetime import date
from functools import lru_cache
from zoneinfo import ZoneInfo

from listings.items import Announcement, EventLink, PageKind, Reading
from listings.readers.events import screening
from listings.readers.events.announcements import announcements
from listings.readers.events.cards import Card
from listings.readers.events.event_links import event_cards, event_links
from listings.readers.events.next_page import next_page
from listings.readers.events.page_text import page_text
from listings.readers.events.survey import Survey
from listings.readers.page import Page

# The general reader reads all of these by their structure.
EVENT_SITES: tuple[str, ...] = ("bang-dream.com", "eplus.jp", "t.pia.jp")

# Any fixed day serves to compare two readings of a page that gives no year.
_FINGERPRINT_DAY = date(2028, 1, 1)


class EventReader:
    name: str = "events"
    # Raise it whenever the same page would now be read differently.
    version: int = 2

    def __init__(self, timezone: ZoneInfo) -> None:
        self.timezone = timezone

    def read(self, page: Page, today: date) -> Reading[Announcement] | Reading[EventLink]:
        """Read a page of which it is not known whether it is a list."""
        if self.screen(page) is PageKind.SEARCH:
            return self.read_list(page)
        return self.read_event(page, today)

    def read_list(self, page: Page) -> Reading[EventLink]:
        """DETAIL, with no items, says that the page is itself one event's."""
        survey, cards, links = _surveyed(page, self.timezone)
        if notice := screening.notice_kind(survey, has_links=bool(links)):
            return Reading(notice)
        if screening.describes_event(survey, cards):
            return Reading(PageKind.DETAIL)
        return Reading(PageKind.SEARCH, tuple(links), next_page(survey))

    def screen(self, page: Page) -> PageKind:
        """What a page is that should be one event's."""
        survey, cards, links = _surveyed(page, self.timezone)
        is_list = screening.is_clearly_list(survey, cards, len(links))
        notice = screening.notice_kind(survey, has_links=is_list and bool(links))
        return notice or (PageKind.SEARCH if is_list else PageKind.DETAIL)

    def read_event(self, page: Page, today: date) -> Reading[Announcement]:
        """`today` only settles years that nothing on the page does."""
        kind = self.screen(page)
        if kind is not PageKind.DETAIL:
            return Reading(kind)
        return Reading(kind, tuple(announcements(self._survey(page), today)))

    def list_fingerprint(self, page: Page) -> object:
        reading = self.read_list(page)
        return reading.kind, reading.items, reading.next_url

    def event_fingerprint(self, page: Page) -> object:
        # The items are included because markup, and not only text, decides them.
        reading = self.read_event(page, _FINGERPRINT_DAY)
        return reading.kind, self.page_text(page), [repr(item) for item in reading.items]

    def page_text(self, page: Page) -> str:
        """The page's own content in full, with application links and schema.org dates."""
        return page_text(self._survey(page))

    def _survey(self, page: Page) -> Survey:
        return _surveyed(page, self.timezone)[0]


def event_reader_for(url: str, timezone: ZoneInfo, site: str | None = None) -> EventReader:
    """The reader for a source. No site needs one of its own."""
    return EventReader(timezone)


# A page is fingerprinted, screened and read in turn.
@lru_cache(maxsize=4)
def _surveyed(page: Page, timezone: ZoneInfo) -> tuple[Survey, list[Card], list[EventLink]]:
    survey = Survey(_with_address(page), timezone)
    cards = event_cards(survey)
    return survey, cards, event_links(survey, cards)


def _with_address(page: Page) -> Page:
    """A saved file's links can only be judged by the address that it gives for itself."""
    if page.url.startswith(("http://", "https://")):
        return page
    stated = page.absolute(page.tree.xpath("string(//meta[@property='og:url']/@content)"))
    url = page.link_with_rel("canonical") or stated
    return Page(url, page.text) if url else page
