"""Reading one date or period, and checking that a text shows a moment."""

from dataclasses import replace
from datetime import date, datetime, timedelta
from functools import lru_cache
from zoneinfo import ZoneInfo

from listings.items import Moment
from listings.readers.events.date_spans import Span, Stamp, spans_in
from listings.readers.events.date_tokens import DateOrder
from listings.readers.events.spelling import fold
from listings.readers.events.years import Period, day_of, moment_of, period_of, year_around

__all__ = ["Period", "is_shown", "parse_period"]


def parse_period(text: str, today: date, timezone: ZoneInfo) -> Period:
    """The first date or period in the text. A list of days runs from its first to its last."""
    spans = _spans(text, DateOrder.usual_in(timezone))
    if not spans:
        return Period()
    period = period_of(spans[0], year_around(today), timezone)
    for span in spans[1:]:
        if not span.is_listed or span.is_period or spans[0].is_period or not period.start:
            break
        period = replace(period, end=period_of(span, day_of(period.start), timezone).start)
    return period


def is_shown(moment: Moment, text: str, timezone: ZoneInfo) -> bool:
    """Whether the text gives this month, day and time together. The year is not compared."""
    if isinstance(moment, datetime):
        moment = moment.astimezone(timezone) if moment.tzinfo else moment.replace(tzinfo=timezone)
        moment = moment.replace(second=0, microsecond=0)
    spans = _spans(text, DateOrder.usual_in(timezone))
    return any(_shows(stamp, moment, timezone) for span in spans for stamp in span.stamps)


def _shows(stamp: Stamp, moment: Moment, timezone: ZoneInfo) -> bool:
    written = (stamp.day.month, stamp.day.day)
    if not isinstance(moment, datetime):
        return written == (moment.month, moment.day)
    if not stamp.clock or not date.min.year < moment.year < date.max.year:
        return False
    # 25:00, or a time in another zone, is written with a neighbouring day.
    nearby = (moment.date() + timedelta(days=shift) for shift in (-1, 0, 1))
    return any(
        (day.month, day.day) == written and moment_of(day, stamp.clock, timezone) == moment
        for day in nearby
    )


# Every deadline of a page is checked against the same text.
@lru_cache(maxsize=4)
def _spans(text: str, order: DateOrder) -> list[Span]:
    return spans_in(" ".join(fold(text).split()), order)
