"""Where the marks of a chart go, in percent of its width and height. Templates draw them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from math import ceil, floor, log10

from listings.rules.money import Money
from listings.store.models import Price


@dataclass(frozen=True)
class Point:
    x: float
    y: float
    amount: float
    date: datetime


@dataclass(frozen=True)
class PriceChart:
    points: list[Point]
    # Each grid line's height and amount.
    levels: list[tuple[float, float]]
    currency: str | None
    end: datetime

    @property
    def path(self) -> str:
        """Steps, since a price holds until the next one."""
        first, *later = self.points
        return f"M0 {first.y}{''.join(f'H{point.x}V{point.y}' for point in later)}H100"

    @property
    def trend(self) -> float:
        """From the first price to the last, as a share of the first."""
        first, last = self.points[0].amount, self.points[-1].amount
        return last / first - 1 if first else 0


def price_chart(prices: Sequence[Price], end: datetime) -> PriceChart | None:
    """In the last price's currency, without the prices that have no fixed rate to it."""
    if not prices:
        return None
    currency = prices[-1].currency
    converted = ((p.date, Money(p.price, p.currency).converted(currency)) for p in prices)
    known = [(date, float(amount)) for date, amount in converted if amount is not None]
    amounts = [amount for _, amount in known]
    levels = round_levels(min(amounts), max(amounts))
    start, end = known[0][0], max(end, known[-1][0])
    seconds = (end - start).total_seconds() or 1

    def height(amount: float) -> float:
        return round(100 * (levels[-1] - amount) / (levels[-1] - levels[0]), 2)

    points = [
        Point(
            round(100 * (date - start).total_seconds() / seconds, 2), height(amount), amount, date
        )
        for date, amount in known
    ]
    return PriceChart(points, [(height(level), level) for level in levels], currency, end)


def round_levels(lowest: float, highest: float) -> list[float]:
    """A few round amounts at even steps, from below the lowest to above the highest."""
    rough = max(highest - lowest, highest / 25, 1) / 3
    power = 10.0 ** floor(log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    return [step * n for n in range(max(ceil(lowest / step) - 1, 0), floor(highest / step) + 2)]
