"""What every template can use."""

from datetime import UTC, datetime

from flask import Flask

from listings import phrases
from listings.rules.money import Money
from listings.rules.standing import similar_sizes
from listings.store.browse.listings import Shown
from listings.store.browse.market_entries import offer_of
from listings.store.browse.summaries import listed_at
from listings.store.models import Listing
from listings.urls import absolute_url
from listings.web import charts, wording
from listings.web.parameters import link


def install(app: Flask) -> None:
    for function in (
        *(phrases.number, phrases.counted, wording.money, wording.per_sqm, wording.size),
        *(wording.signed_percent, wording.brief_span, wording.ago, wording.when, wording.day),
        *(wording.at_site, wording.unit_price, web_url, photos, listed_at, days_on_market),
        *(price_chart, price_trend, charts.series_chart, offer_of, similar_sizes),
    ):
        app.add_template_filter(function)
    app.add_template_global(link)
    app.add_template_test(cheaper_than)
    # Compiled now, so that the first visitor does not wait for it.
    for name in app.jinja_env.list_templates():
        app.jinja_env.get_template(name)


def web_url(address: object) -> str | None:
    """Every scraped address passes through here before it becomes a link or an image."""
    return absolute_url("", address)


def photos(listing: Listing) -> list[str]:
    return [url for address in listing.image_urls if (url := web_url(address))]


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
