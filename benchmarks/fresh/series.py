"""Seven real searches of imot.bg, observed twice a day, as a timeline.

The series has ids, order and prices. The rest of each advert is invented and never edited. A change
is given a random moment between the two observations that enclose it, and a listing that is absent
from the results is taken to be removed until it comes back.
"""

import csv
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from decimal import Decimal
from itertools import groupby, pairwise
from pathlib import Path
from random import Random

from fresh.timeline import DAY, START, Event, Kind, Timeline
from listings.demo.market import Market

PAGES = Path(__file__).resolve().parents[3] / "shared" / "pages" / "property"


@dataclass(frozen=True)
class _Row:
    search: str
    rank: int
    price: Decimal | None


@dataclass(frozen=True)
class Series:
    path: Path = PAGES / "imot.bg" / "timeseries-2026-02.derived.csv"
    # Of each search's listings.
    share: float = 1

    def timeline(self, seed: int, until: datetime) -> Timeline:
        observations, dice = self._observations(), Random(seed)
        market, timeline = Market(seed=seed), Timeline()
        for _, rows in observations:
            for name, row in rows.items():
                if name not in timeline.flats:
                    flat = replace(market.invent(), id=name, price=row.price, modified_at=START)
                    timeline.flats[name], timeline.search_of[name] = flat, row.search
        timeline.ranks = {name: row.rank for name, row in observations[0][1].items()}
        prices = {name: row.price for name, row in observations[0][1].items()}
        events = []
        for (earlier, before), (later, after) in pairwise(observations):
            for name in sorted(before | after):
                at, row = earlier + dice.random() * (later - earlier), after.get(name)
                if row is None:
                    events.append(Event(at, Kind.REMOVAL, name))
                    continue
                if name not in before:
                    kind = Kind.RETURN if name in prices else Kind.NEW
                    events.append(Event(at, kind, name, row.rank))
                if prices.get(name, row.price) != row.price:
                    events.append(Event(at, Kind.PRICE, name, row.price))
                prices[name] = row.price
                events.append(Event(later, Kind.MOVE, name, row.rank))
        timeline.events = sorted((e for e in events if e.at < until), key=lambda event: event.at)
        return timeline

    def _observations(self) -> list[tuple[datetime, dict[str, _Row]]]:
        """Moved by whole days, so that the first is on the eve of START."""
        found = []
        lines = csv.DictReader(self.path.read_text(encoding="utf-8").splitlines())
        for run, observed in groupby(lines, key=lambda line: line["run"]):
            rows = {}
            for search, shown in groupby(observed, key=lambda line: line["search"]):
                for rank, line in enumerate(shown):
                    if self.share == 1 or Random(line["id"]).random() < self.share:
                        price = Decimal(line["price_eur"]) if line["price_eur"] else None
                        rows[line["id"]] = _Row(search, rank, price)
            found.append((datetime.fromisoformat(run).replace(tzinfo=UTC), rows))
        shift = (START - DAY).date() - found[0][0].date()
        return [(at + shift, rows) for at, rows in found]
