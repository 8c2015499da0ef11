"""What every template can use."""

from datetime import UTC, datetime

from flask import Flask

from listings.store.browse.summaries import listed_at
from listings.store.models import Listing
from listings.store.reports import FullListing
from listings.urls import absolute_url
from listings.web import charts, wording
from listings.web.parameters import link


def install(app: Flask) -> None:
    for function in (
        *(wording.number, wording.plural, wording.money, wording.per_sqm, wording.size),
        *(wording.signed_percent, wording.span, wording.ago, wording.when, wording.day),
        *(
            wording.at_site,
            web_url,
            photos,
            listed_at,
            days_on_market,
            price_chart,
        ),
    ):
        app.add_template_filter(function)
    app.add_template_global(link)
    # Compiled now, so that the first visitor does not wait for it.
    for name in app.jinja_env.list_templates():
        app.jinja_env.get_template(name)


def web_url(address: object) -> str | None:
    """Every scraped address passes through here before it becomes a link or an image."""
    return absolute_url("", address)


def photos(listing: Listing) -> list[str]:
    return [url for address in listing.image_urls if (url := web_url(address))]


def days_on_market(listing: Listing) -> int:
    return max((_market_end(listing) - listed_at(listing)).days, 0)


def price_chart(listing: FullListing) -> charts.PriceChart | None:
    return charts.price_chart(listing.prices, _market_end(listing.row))


def _market_end(listing: Listing) -> datetime:
    return datetime.now(UTC) if listing.is_active else listing.last_seen_at
