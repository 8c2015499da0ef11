"""The history of the properties that one source shows."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from listings.rules.market import Figures, History, Interval, Turnover, figures
from listings.rules.standing import comparable_amount, unit_of
from listings.rules.stays import Period, Stay, Step, lowest_prices, periods
from listings.store import statements
from listings.store.browse.id_lists import id_list
from listings.store.models import Sighting

# Reading the prices of more properties than this would hold up the page.
LARGEST_SAMPLE = 4000

_SINGLE = """
    SELECT deal, unit, listing_id, first_seen_at, gone_at, is_arrival
    FROM sighting JOIN market_entry USING (listing_id) WHERE source = ? AND property_id IS NULL
"""
_LINKED = """
    SELECT member.property_id, source, deal, unit, listing_id, first_seen_at, gone_at, is_arrival
    FROM member JOIN market_entry USING (listing_id) JOIN sighting USING (listing_id)
    WHERE member.property_id IN (
        SELECT property_id FROM member
        WHERE EXISTS (SELECT 1 FROM sighting WHERE source = ? AND listing_id = member.listing_id)
    )
    ORDER BY member.property_id, listing_id
"""
_FACTS = "SELECT listing_id, sqm, listed_at FROM summary WHERE listing_id IN ({})"
_PRICES = "SELECT listing_id, date, price, currency FROM price WHERE listing_id IN ({}) ORDER BY id"

_time = datetime.fromisoformat
# A listing's id, and as stored: when a source first showed it, when it went, and `is_arrival`.
_Advert = tuple[int, str, str | None, bool]


class Segment(NamedTuple):
    """Prices are never mixed across these."""

    deal: str | None
    unit: str | None


@dataclass(frozen=True)
class Report:
    figures: list[Figures]
    # How many properties were on the market in that time, and how many of them were read.
    properties: int
    sampled: int


class _Linked(NamedTuple):
    # When this source first showed one of its adverts.
    shown_at: datetime
    arrived_at: datetime | None
    # By listing, oldest first, whichever source shows it.
    stays: dict[int, Stay]

    @property
    def periods(self) -> list[Period]:
        return periods(self.stays.values(), self.shown_at)


class SourceMarket:
    """Most adverts have no links. Those are kept as they were fetched, which is far quicker."""

    def __init__(self, source: str) -> None:
        self._single: dict[Segment, list[_Advert]] = defaultdict(list)
        self._linked: dict[Segment, list[_Linked]] = defaultdict(list)
        for row in statements.run(_SINGLE, source).fetchall():
            self._single[row[:2]].append(row[2:])
        for _, group in groupby(statements.run(_LINKED, source).fetchall(), itemgetter(0)):
            rows = list(group)
            own = [row for row in rows if row[1] == source]
            segment = next((row[2:4] for row in reversed(own) if row[3]), own[-1][2:4])
            self._linked[segment].append(_linked([r[4:] for r in rows], min(r[5] for r in own)))
        self.segments = self._fold_segments()

    @property
    def since(self) -> datetime:
        """When the source's first listing was stored. There must be one."""
        single = (min(map(itemgetter(1), rows)) for rows in self._single.values() if rows)
        linked = (found.shown_at for group in self._linked.values() for found in group)
        return min((*map(_time, single), *linked))

    def report(self, segment: Segment, over: Sequence[Interval]) -> Report:
        single, linked, start = self._single[segment], self._linked[segment], over[0].start
        gone = [_time(row[2]) for row in single if row[2]]
        # Another source may have seen it arrive before this one was added.
        since = self.since
        older = set(
            id_list(Sighting.select(Sighting.listing).where(Sighting.first_seen_at < since))
        )
        arrivals = [_time(row[1]) for row in single if row[3] and row[0] not in older]
        turnover = Turnover([_time(row[1]) for row in single], gone, arrivals, gone.copy())
        recent = []
        for found in linked:
            if spans := found.periods:
                turnover.entries += (entry for entry, _ in spans)
                turnover.exits += (end for _, end in spans if end)
                turnover.arrivals += (at for at in [found.arrived_at] if at and at >= since)
                turnover.removals += filter(None, [spans[-1][1]])
                recent += [found] * ((spans[-1][1] or start) >= start)

        stored_start = start.isoformat()
        single = [row for row in single if row[2] is None or row[2] >= stored_start]
        total = len(single) + len(recent)
        share = LARGEST_SAMPLE / max(total, LARGEST_SAMPLE)
        sample = [_linked([row], row[1]) for row in single if _lot(row[0]) < share]
        sample += (found for found in recent if _lot(min(found.stays)) < share)
        return Report(figures(turnover, _histories(sample, segment), over), total, len(sample))

    def _fold_segments(self) -> list[Segment]:
        """The largest first. An advert that never had a price joins the largest that it fits."""
        sizes = Counter({Segment(*key): len(rows) for key, rows in self._single.items()})
        sizes.update({Segment(*key): len(group) for key, group in self._linked.items()})
        ordered = sorted(sizes, key=lambda segment: (-sizes[segment], str(segment)))
        for vague in [segment for segment in ordered if segment.unit is None]:
            fitting = [s for s in ordered if s.unit and vague.deal in (None, s.deal)]
            if fitting:
                self._single[fitting[0]] += self._single.pop(vague, [])
                self._linked[fitting[0]] += self._linked.pop(vague, [])
                ordered.remove(vague)
        return ordered


def _linked(adverts: Sequence[_Advert], shown_at: str) -> _Linked:
    """An advert comes once for each source that shows it."""
    stays: dict[int, Stay] = {}
    for listing_id, seen_at, gone_at, _ in sorted(adverts, key=itemgetter(0, 1)):
        stays.setdefault(listing_id, Stay(_time(seen_at), _time(gone_at) if gone_at else None))
    first_id, _, _, is_arrival = adverts[0]
    return _Linked(_time(shown_at), stays[first_id].start if is_arrival else None, stays)


def _lot(listing_id: int) -> float:
    """Spreads ids evenly from 0 to 1, and gives each the same number every time."""
    return listing_id * 0.6180339887498949 % 1


def _histories(sample: Collection[_Linked], segment: Segment) -> Iterator[History]:
    ids = [listing_id for found in sample for listing_id in found.stays]
    facts = {listing_id: rest for listing_id, *rest in statements.run_for(ids, _FACTS)}
    prices: dict[int, list[Step]] = defaultdict(list)
    for listing_id, date, price, currency in statements.run_for(ids, _PRICES):
        if currency in (segment.unit, None):
            prices[listing_id].append((_time(date), float(price)))
        elif unit_of(currency) == segment.unit:
            prices[listing_id].append(
                (_time(date), comparable_amount(Decimal(price), currency) or 0)
            )
    for found in sample:
        stays = [Stay(start, end, prices[i]) for i, (start, end, _) in found.stays.items()]
        sqm = next(filter(None, (facts[i][0] for i in reversed(found.stays))), None)
        listed_at = datetime.fromtimestamp(min(facts[i][1] for i in found.stays), UTC)
        yield History(found.periods, lowest_prices(stays), sqm, listed_at)
