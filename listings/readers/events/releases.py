"""A page about a record, whose "発売日" is no ticket sale."""

from datetime import date

from listings.items import Announcement, EventType
from listings.readers.events import vocabulary as words
from listings.readers.events.spelling import fold
from listings.readers.events.survey import Survey
from listings.readers.events.years import period_of, year_around
from listings.readers.patterns import any_of

_RELEASED = any_of(r"発売|リリース|\b(released?|out)\b")
_TICKETS = any_of(words.ROUND_NAME.pattern, words.SURELY_TICKETS.pattern, r"応募|受付期間")


def release_on(survey: Survey, today: date) -> Announcement | None:
    if not words.RECORD.search(fold(survey.title)) or survey.says(_TICKETS):
        return None
    for mention in survey.mentions:
        # The label may have a line of its own.
        label = "" if mention.before else survey.lines[max(mention.index - 1, 0)].text[-8:]
        if mention.span.opens and _RELEASED.search(f"{label} {mention.before} {mention.after}"):
            day = period_of(mention.span, year_around(today), survey.timezone).start
            return Announcement(event_type=EventType.RELEASE, title=survey.title, date=day)
    return None
