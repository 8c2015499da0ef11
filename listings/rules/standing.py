"""How a price per m² stands among those of like properties."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from hashlib import blake2b
from math import ceil, floor, inf, log, nextafter
from operator import itemgetter
from typing import NamedTuple

from listings.rules.money import comparable_amount, unit_of
from listings.rules.neighbourhood import Neighbourhood, neighbourhood
from listings.rules.offer_kinds import deal_by_price, kind_of

FEWEST_COMPARABLES = 8
# Sizes fall into bands, each a tenth above the last. A band is compared with its neighbours too.
_BAND_RATIO = 1.1
NEIGHBOURING_BANDS = 2
_BANDS = 256
_SMALLEST, _LARGEST = 2, 10**9
# A price this many times off the median is a placeholder, or the price of something else.
_ABSURD = 5


@dataclass(frozen=True, slots=True)
class Standing:
    # Negative above the median.
    percent_below: float
    count: int
    # Of their prices per m². In euros for leva.
    median: float

    def __str__(self) -> str:
        side = "below" if self.percent_below > 0 else "above"
        percent = round(abs(self.percent_below))
        distance = f"{percent}% {side}" if percent else "at"
        return f"{distance} the median of {self.count:,} comparable"


class Offer(NamedTuple):
    """What decides which others an advert is compared with, under the names of its fields."""

    site: str
    title: str | None
    price: Decimal | None
    currency: str | None
    sqm_total: float | None
    deal: str | None
    property_type: str | None
    vat_included: bool | None
    district: str | None
    postcode: str | None
    address: str | None

    @property
    def amount(self) -> float | None:
        """In the `unit`."""
        return comparable_amount(self.price, self.currency)

    @property
    def unit(self) -> str | None:
        return unit_of(self.currency)

    @property
    def per_sqm(self) -> float | None:
        amount, sqm = self.amount, self.sqm_total
        return amount / sqm if amount and sqm and 0 < sqm < inf else None

    @property
    def likely_deal(self) -> str | None:
        return self.deal or deal_by_price(self.amount, self.unit, self.sqm_total)

    @property
    def neighbourhood(self) -> Neighbourhood | None:
        return neighbourhood(self.site, self.district, self.postcode, self.address)

    @property
    def cell(self) -> int | None:
        """One number for its place, terms, kind and band. The next band has the next number."""
        if not (self.price and self.sqm_total and _SMALLEST <= self.sqm_total < _LARGEST):
            return None
        place, deal = self.neighbourhood, self.likely_deal
        if place is None or deal is None:
            return None
        # A price that says nothing of VAT is what the buyer pays, like one that includes it.
        is_net = self.vat_included is not None and not self.vat_included
        kind = kind_of(self.property_type, self.title)
        group = ascii((place.key, deal, self.unit or self.site, is_net, kind))
        number = int.from_bytes(blake2b(group.encode(), digest_size=6).digest())
        return number * _BANDS + _band(self.sqm_total)


class Peers:
    """The properties of some neighbouring cells, each at its lowest price per m² there."""

    def __init__(self, adverts: Iterable[tuple[int, float]]) -> None:
        """Each advert is its property's id and its price per m²."""
        self._lowest = dict(sorted(adverts, key=itemgetter(1), reverse=True))
        self._prices = sorted(self._lowest.values())

    def standing(self, property_id: int, per_sqm: float) -> Standing | None:
        found = self.measure(property_id, per_sqm)
        return found and Standing(*found)

    def measure(self, property_id: int, per_sqm: float) -> tuple[float, int, float] | None:
        """The values of `standing`, which is slower."""
        prices, own = self._prices, self._lowest.get(property_id)
        count = len(prices) - (own is not None)
        if count < FEWEST_COMPARABLES:
            return None
        left_out = count if own is None else bisect_left(prices, own)
        low, high = (count - 1) // 2, count // 2
        median = (prices[low + (low >= left_out)] + prices[high + (high >= left_out)]) / 2
        if not median / _ABSURD < per_sqm < median * _ABSURD:
            return None
        return round(1000 * (1 - per_sqm / median)) / 10, count, median


def least_shown_as(percent: float) -> float:
    """The lowest `percent_below` that is worded as this much or more, and so passes its filter."""
    half_less = ceil(percent) - 0.5
    return half_less if round(half_less) >= percent else nextafter(half_less, inf)


def similar_sizes(sqm: float) -> tuple[float, float]:
    band = _band(sqm)
    lowest, beyond = band - NEIGHBOURING_BANDS, band + NEIGHBOURING_BANDS + 1
    return _BAND_RATIO**lowest, _BAND_RATIO**beyond


def _band(sqm: float) -> int:
    return floor(log(sqm, _BAND_RATIO))
