"""The history of the properties that one source shows."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import chain, groupby
from operator import itemgetter
from typing import Any, NamedTuple

from listings.items import LONG_AGO
from listings.market.figures import Figures, Interval, PropertyHistory, Turnover, figures
from listings.market.queries.observations import are_observed
from listings.market.time_on_market import AdvertPeriod, Period, Step, lowest_prices, periods
from listings.property.money import unit_of
from listings.property.queries import price_history, watching
from listings.store import statements
from listings.store.models import Listing, Member, Sighting
from listings.store.statements import id_list

# Reading the prices of more properties than this would hold up the page.
LARGEST_SAMPLE = 2000
# Its multiples spread evenly between whole numbers, so an id is drawn alike on every visit.
_GOLDEN_RATIO = 0.6180339887498949

_SINGLE = """
    SELECT deal, unit, listing_id, first_seen_at, gone_at, is_arrival
    FROM sighting JOIN market_entry USING (listing_id) WHERE source = ? AND property_id IS NULL
"""
_LINKED = """
    SELECT member.property_id, source = ?,
        deal, unit, listing_id, first_seen_at, gone_at, is_arrival
    FROM member JOIN market_entry USING (listing_id) JOIN sighting USING (listing_id)
    WHERE member.property_id IN (
        SELECT property_id FROM member
        WHERE EXISTS (SELECT 1 FROM sighting WHERE source = ? AND listing_id = member.listing_id)
    )
    ORDER BY member.property_id, first_seen_at, listing_id
"""
_FACTS = "SELECT listing_id, sqm, listed_at FROM summary WHERE listing_id IN ({})"

_time = datetime.fromisoformat
# A row of `_SINGLE`.
_Row = tuple[str | None, str | None, int, str, str | None, bool]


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

    @property
    def latest(self) -> Figures:
        """Those of the last interval in which the source was read, if there is one."""
        observed = (row for row in reversed(self.figures) if row.stock is not None)
        return next(observed, self.figures[-1])


class _Property(NamedTuple):
    # The first of its adverts that this source showed.
    first: _Row
    # By listing, oldest first, whichever source shows it.
    adverts: dict[int, AdvertPeriod]
    periods: list[Period]


class SourceMarket:
    """Most adverts have no links. Those are kept as they were fetched, which is far quicker."""

    def __init__(self, source: str) -> None:
        self._source = source
        # Such an advert keeps no property on this source's market.
        others = Listing.id.in_(watching.unwatched()) & Listing.id.not_in(watching.shown_by(source))
        linked: Any = Listing.select(Listing.id, Listing.last_seen_at).where(others)
        self._unwatched: dict[int, datetime] = dict(
            linked.where(Listing.id.in_(Member.select(Member.listing_id))).tuples()
        )
        self._single: dict[Segment, list[_Row]] = defaultdict(list)
        self._linked: dict[Segment, list[_Property]] = defaultdict(list)
        for segment, rows in groupby(statements.run(_SINGLE, source).fetchall(), itemgetter(0, 1)):
            self._single[segment] += rows
        for _, rows in groupby(statements.run(_LINKED, source, source).fetchall(), itemgetter(0)):
            self._add_linked(rows)
        self.segments = self._fold_segments()
        firsts = chain(*self._single.values(), (p.first for p in chain(*self._linked.values())))
        first_seen_at = min(map(itemgetter(3), firsts), default=None)
        # When the source's first listing was stored.
        self.since = _time(first_seen_at) if first_seen_at else datetime.now(UTC)

    def report(self, segment: Segment, over: Sequence[Interval]) -> Report:
        single, linked, start = self._single[segment], self._linked[segment], over[0].start
        turnover = self._turnover(single, linked)
        stored_start = start.isoformat()
        single = [row for row in single if (row[4] or stored_start) >= stored_start]
        linked = [p for p in linked if p.periods and (p.periods[-1][1] or start) >= start]
        total = len(single) + len(linked)
        share = LARGEST_SAMPLE / max(total, LARGEST_SAMPLE)
        sample = [_alone(row) for row in single if row[2] * _GOLDEN_RATIO % 1 < share]
        sample += (p for p in linked if p.first[2] * _GOLDEN_RATIO % 1 < share)
        found = figures(turnover, _histories(sample, segment), over)
        observed = zip(found, are_observed(self._source, over), strict=True)
        found = [row if is_observed else Figures(row.interval) for row, is_observed in observed]
        return Report(found, total, len(sample))

    def _turnover(self, single: list[_Row], linked: list[_Property]) -> Turnover:
        # Another source may have seen one arrive before this source was added.
        before = Sighting.select(Sighting.listing).where(Sighting.first_seen_at < self.since)
        older = set(id_list(before))
        has_left = Listing.left_search_at > LONG_AGO
        left = set(id_list(Listing.select(Listing.id).where(has_left, Listing.is_active)))
        removed = [found for found in linked if left.isdisjoint(found.adverts)]
        spans = [span for found in linked for span in found.periods]
        gone = {row[2]: _time(row[4]) for row in single if row[4]}
        return Turnover(
            entries=[*map(_time, map(itemgetter(3), single)), *(start for start, _ in spans)],
            exits=[*gone.values(), *(end for _, end in spans if end)],
            arrivals=[
                _time(seen_at)
                for _, _, listing_id, seen_at, _, is_arrival in single + [p.first for p in linked]
                if is_arrival and listing_id not in older
            ],
            removals=[end for listing_id, end in gone.items() if listing_id not in left]
            + [end for found in removed for _, end in found.periods[-1:] if end],
        )

    def _add_linked(self, rows: Iterable[Any]) -> None:
        """One property's rows of `_LINKED`. Its latest advert with a price tells its segment."""
        adverts: dict[int, AdvertPeriod] = {}
        own: list[_Row] = []
        for row in rows:
            _, is_own, _, _, listing_id, seen_at, gone_at, _ = row
            if listing_id not in adverts:
                end = _time(gone_at) if gone_at else self._unwatched.get(listing_id)
                adverts[listing_id] = AdvertPeriod(_time(seen_at), end)
            if is_own:
                own.append(row[2:])
        deal, unit, *_ = ([row for row in own if row[1]] or own)[-1]
        found = _Property(own[0], adverts, periods(adverts.values(), _time(own[0][3])))
        self._linked[Segment(deal, unit)].append(found)

    def _fold_segments(self) -> list[Segment]:
        """The largest first. An advert that never had a price joins the largest that it fits."""
        sizes = Counter({Segment(*key): len(rows) for key, rows in self._single.items()})
        sizes.update({key: len(group) for key, group in self._linked.items()})
        ordered = sorted(sizes, key=lambda segment: (-sizes[segment], str(segment)))
        for vague in [segment for segment in ordered if segment.unit is None]:
            fitting = [s for s in ordered if s.unit and vague.deal in (None, s.deal)]
            if fitting:
                self._single[fitting[0]] += self._single.pop(vague, [])
                self._linked[fitting[0]] += self._linked.pop(vague, [])
                ordered.remove(vague)
        return ordered


def _alone(row: _Row) -> _Property:
    _, _, listing_id, seen_at, gone_at, _ = row
    period = _time(seen_at), _time(gone_at) if gone_at else None
    return _Property(row, {listing_id: AdvertPeriod(*period)}, [period])


def _histories(sample: Collection[_Property], segment: Segment) -> Iterator[PropertyHistory]:
    ids = [listing_id for found in sample for listing_id in found.adverts]
    facts = {listing_id: rest for listing_id, *rest in statements.run_for(ids, _FACTS)}
    steps: dict[int, list[Step]] = defaultdict(list)
    for listing_id, date, price in price_history.of(ids):
        if unit_of(price.currency) in (segment.unit, None):
            steps[listing_id].append((date, price.comparable or 0))
    for found in sample:
        adverts = [
            AdvertPeriod(start, end, steps[i]) for i, (start, end, _) in found.adverts.items()
        ]
        sqm = next(filter(None, (facts[i][0] for i in reversed(found.adverts))), None)
        listed_at = min(facts[i][1] for i in found.adverts)
        yield PropertyHistory(found.periods, lowest_prices(adverts), sqm, listed_at)
