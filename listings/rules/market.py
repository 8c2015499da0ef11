"""A market's figures over time, in which each property counts once."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from statistics import median
from typing import NamedTuple

from listings.rules.stays import Period, Step

_MOST_SINGLE_DAYS = 62
_DAY = timedelta(days=1)


class Interval(NamedTuple):
    """Some of the user's days."""

    first_day: date
    last_day: date
    start: datetime
    # Their last moment, or now.
    end: datetime


@dataclass
class Turnover:
    """The moments at which properties came and went."""

    entries: list[datetime] = field(default_factory=list)
    exits: list[datetime] = field(default_factory=list)
    # The entries that were neither a baseline nor a return, and the exits without a return.
    arrivals: list[datetime] = field(default_factory=list)
    removals: list[datetime] = field(default_factory=list)


class History(NamedTuple):
    """One property."""

    periods: Sequence[Period]
    prices: Sequence[Step]
    sqm: float | None
    listed_at: datetime


@dataclass(frozen=True)
class Figures:
    """Arrivals and removals are those during the interval. The rest is as at its end."""

    interval: Interval
    stock: int
    arrivals: int
    removals: int
    per_sqm: float | None
    # Of the properties with a price, those that ask less than they did at first.
    cut_share: float | None
    days_on_market: float | None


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
    turnover: Turnover, histories: Iterable[History], over: Sequence[Interval]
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
            per_sqm=median(live.per_sqm) if live.per_sqm else None,
            cut_share=sum(live.is_cut) / len(live.is_cut) if live.is_cut else None,
            days_on_market=(
                (interval.end.timestamp() - median(live.listed_at)) / _DAY.total_seconds()
                if live.listed_at
                else None
            ),
        )
        for interval, live in zip(over, _live_at(ends, histories), strict=True)
    ]


@dataclass
class _Live:
    """The properties on the market at one moment."""

    per_sqm: list[float] = field(default_factory=list)
    is_cut: list[bool] = field(default_factory=list)
    listed_at: list[float] = field(default_factory=list)


def _live_at(moments: Sequence[datetime], histories: Iterable[History]) -> list[_Live]:
    found = [_Live() for _ in moments]
    for periods, prices, sqm, listed_at in histories:
        listed = listed_at.timestamp()
        # The position, among the moments, from which each price holds.
        holds_from = [bisect_left(moments, at) for at, _ in prices]
        for start, end in periods:
            beyond = len(moments) if end is None else bisect_left(moments, end)
            for position in range(bisect_left(moments, start), beyond):
                live = found[position]
                live.listed_at.append(listed)
                if known := bisect_right(holds_from, position):
                    price = prices[known - 1][1]
                    # Sites round a price that they convert from leva.
                    live.is_cut.append(price <= prices[0][1] - 1)
                    if sqm:
                        live.per_sqm.append(price / sqm)
    return found


def _count(moments: Sequence[datetime], interval: Interval) -> int:
    return bisect_right(moments, interval.end) - bisect_left(moments, interval.start)
