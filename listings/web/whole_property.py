"""A listing's age and prices, counted over all the adverts of its property."""

from datetime import UTC, datetime

from listings.rules.money import Money
from listings.store.browse.shown import Shown
from listings.store.browse.summaries import listed_at
from listings.store.models import Listing
from listings.web import charts


def days_on_market(shown: Shown) -> int:
    start = min(listed_at(advert.row) for advert in shown.adverts)
    return max((_market_end(shown) - start).days, 0)


def price_chart(shown: Shown) -> charts.PriceChart | None:
    prices = sorted((p for advert in shown.adverts for p in advert.prices), key=lambda p: p.id)
    gone = {a.row.id: a.row.last_seen_at for a in shown.adverts if not a.row.is_active}
    return charts.price_chart(prices, _market_end(shown), gone)


def price_trend(listing: Listing, chart: charts.PriceChart | None) -> float:
    """From the property's first price to this advert's, as a share of the first."""
    price = chart and Money(listing.price, listing.currency).converted(chart.currency)
    return float(price) / chart.points[0].amount - 1 if chart and price else 0


def cheaper_than(listing: Listing, other: Listing) -> bool:
    price = Money(listing.price, listing.currency)
    amount, is_same = (
        price.converted(other.currency),
        price.is_same(Money(other.price, other.currency)),
    )
    return bool(amount and other.price and amount < other.price and not is_same)


def _market_end(shown: Shown) -> datetime:
    rows = [advert.row for advert in shown.adverts]
    is_on_market = any(row.is_active for row in rows)
    return datetime.now(UTC) if is_on_market else max(row.last_seen_at for row in rows)
