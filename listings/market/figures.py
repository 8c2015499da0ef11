"""A market's figures over time, in which each property counts once."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from itertools import pairwise
from operator import attrgetter
from statistics import median
from typing import NamedTuple

from listings.market.time_on_market import Period, Step
from listings.property.money import is_lower

_MOST_SINGLE_DAYS = 62
_DAY = timedelta(days=1)


class Interval(NamedTuple):
    """Some of the user's days."""

    first_day: date
    last_day: date
    start: datetime
    # Their last moment, or now.
    end: datetime


@dataclass(frozen=True)
class Turnover:
    """The moments at which properties came and went."""

    entries: list[datetime]
    exits: list[datetime]
    # The entries that were neither a baseline nor a return, and the exits without a return.
    arrivals: list[datetime]
    removals: list[datetime]


class PropertyHistory(NamedTuple):
    """One property."""

    periods: Sequence[Period]
    prices: Sequence[Step]
    sqm: float | None
    # In seconds since 1970.
    listed_at: float


@dataclass(frozen=True)
class Figures:
    """Arrivals and removals are those during the interval. The rest is as at its end."""

    interval: Interval
    # All are None for an interval in which the source was not read.
    stock: int | None = None
    arrivals: int | None = None
    removals: int | None = None
    per_sqm: float | None = None
    # Of the properties with a price, those that ask less than they did at first.
    cut_share: float | None = None
    days_on_market: float | None = None


def intervals(
    since: datetime, now: datetime, most_days: int, zone: tzinfo | None
) -> list[Interval]:
    """Days, or weeks if those would be too many. The last one ends now."""
    today = now.astimezone(zone).date()
    days = min(max((today - since.astimezone(zone).date()).days, 0) + 1, most_days)
    length = 1 if days <= _MOST_SINGLE_DAYS else 7
    found = []
    for back in reversed(range(0, days, length)):
        last = today - back * _DAY
        first = last - (min(length, days - back) - 1) * _DAY
        start, beyond = (
            datetime.combine(day, time(), zone).astimezone(UTC) for day in (first, last + _DAY)
        )
        found.append(Interval(first, last, start, min(beyond - timedelta.resolution, now)))
    return found


def figures(
    turnover: Turnover, histories: Iterable[PropertyHistory], over: Sequence[Interval]
) -> list[Figures]:
    """The histories may be those of a sample, since only medians and a share come from them."""
    entries, exits = sorted(turnover.entries), sorted(turnover.exits)
    arrivals, removals = sorted(turnover.arrivals), sorted(turnover.removals)
    ends = [interval.end for interval in over]
    return [
        Figures(
            interval,
            stock=bisect_right(entries, interval.end) - bisect_right(exits, interval.end),
            arrivals=_count(arrivals, interval),
            removals=_count(removals, interval),
            per_sqm=_median(filter(None, map(attrgetter("per_sqm"), live))),
            cut_share=_share(list(map(attrgetter("is_cut"), live))),
            days_on_market=_days(_median(map(attrgetter("listed_at"), live)), interval.end),
        )
        for interval, live in zip(over, _live_at(ends, histories), strict=True)
    ]


class _State(NamedTuple):
    """A property while one price holds, or before its first."""

    listed_at: float
    per_sqm: float | None = None
    is_cut: bool | None = None


def _live_at(
    moments: Sequence[datetime], histories: Iterable[PropertyHistory]
) -> list[list[_State]]:
    """For each moment, the properties on the market."""
    found: list[list[_State]] = [[] for _ in moments]
    for periods, prices, sqm, listed_at in histories:
        # By the position, among the moments, from which it holds.
        holding: dict[int, float | None] = {0: None}
        holding.update((bisect_left(moments, at), price) for at, price in prices)
        spans = [
            (bisect_left(moments, start), bisect_left(moments, end) if end else len(moments))
            for start, end in periods
        ]
        for since, until in pairwise((*holding, len(moments))):
            if (price := holding[since]) is None:
                state = _State(listed_at)
            else:
                state = _State(listed_at, sqm and price / sqm, is_lower(price, prices[0][1]))
            for first, beyond in spans:
                for live in found[max(since, first) : min(until, beyond)]:
                    live.append(state)
    return found


def _median(values: Iterable[float]) -> float | None:
    known = list(values)
    return median(known) if known else None


def _share(answers: list[bool | None]) -> float | None:
    known = len(answers) - answers.count(None)
    return answers.count(True) / known if known else None


def _days(since: float | None, until: datetime) -> float | None:
    return since and (until.timestamp() - since) / _DAY.total_seconds()


def _count(moments: Sequence[datetime], interval: Interval) -> int:
    return bisect_right(moments, interval.end) - bisect_left(moments, interval.start)
