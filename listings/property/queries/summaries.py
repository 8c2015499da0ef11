"""Keeping each listing's summary, market entry and indexed words in step with it."""

from collections.abc import Iterable, Sequence, Set
from datetime import UTC, datetime
from operator import attrgetter
from typing import Any

from listings.items import start_of
from listings.property.comparison_group import Offer
from listings.property.money import Money, vat_differs
from listings.property.queries import siblings, sightings
from listings.store import statements, word_index
from listings.store.models import Listing
from listings.store.models.derived import MarketEntry, Summary
from listings.words import caseless

# Sites give the year 1 or 1970 for a date that they lack.
_EARLIEST = datetime(2000, 1, 1, tzinfo=UTC)
_SUMMARY_COLUMNS = frozenset(
    {"is_active", "deal", "price", "currency", "sqm_total", "rooms_count", "published_at"}
    | {"latitude", "longitude", "vat_included", "left_search_at", "unwatched_since"}
    | {"price_period", "total_rent", "city", "available_from", "features", "caveats"}
)
# Stored summaries hold these places, so a new feature or caveat goes last.
_STATED = (
    *("balcony", "terrace", "garden", "lift", "parking", "cellar", "furnished", "pets_allowed"),
    *("step_free", "swap", "sublet", "wanted", "shared", "auction", "restricted"),
)
_ENTRY_COLUMNS = frozenset({*Offer._fields, "is_active", "left_search_at", "unwatched_since"})
_OFFER = attrgetter(*Offer._fields)


def add(rows: Sequence[Listing]) -> None:
    """For listings that were just created."""
    word_index.add([row.id for row in rows])
    statements.insert(
        Summary, [_own(row) | _since_start(row, [row], None) | {"news_id": 0} for row in rows]
    )
    statements.insert(
        MarketEntry, [{"listing": row.id, "is_arrival": False} | _market_entry(row) for row in rows]
    )


def refresh(row: Listing, changed: Set[str]) -> None:
    """Call it with the names of the columns that were just saved."""
    if not changed.isdisjoint(_SUMMARY_COLUMNS):
        adverts = [row, *siblings.rows([row.id])[row.id]]
        summary = _own(row) | _since_start(row, adverts, _first_price(row, adverts))
        statements.update(Summary, row.id, summary)
    if not changed.isdisjoint(_ENTRY_COLUMNS):
        statements.update(MarketEntry, row.id, _market_entry(row))


def refresh_property(rows: Sequence[Listing]) -> None:
    """For all the adverts of a property, oldest first, once its links have changed.

    It writes only what depends on the links, since other sites' crawls may be changing the rest.
    """
    for row in rows:
        statements.update(Summary, row.id, _since_start(row, rows, _first_price(row, rows)))
    query = "UPDATE market_entry SET property_id = ? WHERE listing_id IN ({})"
    statements.run_for([row.id for row in rows], query, rows[0].id if len(rows) > 1 else None)


def listed_at(row: Listing) -> datetime:
    """When it came on the market: as the site says, unless we saw it before that."""
    published = start_of(row.published_at or row.first_seen_at, UTC)
    return published if _EARLIEST <= published < row.first_seen_at else row.first_seen_at


def first_listed_at(adverts: Iterable[Listing]) -> datetime:
    """When their property did."""
    return min(map(listed_at, adverts))


def bits_of(features_or_caveats: Iterable[str]) -> int:
    return sum({1 << _STATED.index(name) for name in features_or_caveats})


def _first_price(row: Listing, adverts: Sequence[Listing]) -> Money | None:
    oldest_first = sorted(
        a.id for a in adverts if not vat_differs(a.vat_included, row.vat_included)
    )
    return next((price for i in oldest_first for price in sightings.past_prices(i)), None)


def _own(row: Listing) -> dict[str, Any]:
    amount = Money.of(row).comparable
    return {
        "listing": row.id,
        "is_active": row.is_on_offer,
        "deal": _priced(row).likely_deal,
        "amount": amount,
        "per_sqm": amount / row.sqm_total if amount and row.sqm_total else None,
        "sqm": row.sqm_total,
        "rooms": row.rooms_count,
        "total_rent": Money(row.total_rent, row.currency, row.price_period).comparable,
        "city": row.city and caseless(row.city),
        "available_from": row.available_from,
        "stated": bits_of((*row.features, *row.caveats)),
        "has_position": row.latitude is not None and row.longitude is not None,
    }


def _since_start(
    row: Listing, adverts: Sequence[Listing], first_price: Money | None
) -> dict[str, Any]:
    """The time on the market and the reduction count from the property's start."""
    price = Money.of(row)
    first = first_price and first_price.in_terms_of(price)
    is_cut = first_price and not first_price.is_same(price)
    share = float(row.price) / float(first) if is_cut and row.price and first else 1
    return {
        "reduction": 1 - share if share < 1 else None,
        "listed_at": int(first_listed_at(adverts).timestamp()),
    }


def offer_of(row: Listing) -> Offer:
    return Offer(*_OFFER(row))


def _priced(row: Listing) -> Offer:
    """A price that went to "on request" still tells which market the advert is in."""
    offer = offer_of(row)
    return offer if row.price else offer._replace(price=row.last_price, currency=row.last_currency)


def _market_entry(row: Listing) -> dict[str, Any]:
    offer, priced = offer_of(row), _priced(row)
    removed_at = None if row.is_active else row.last_seen_at
    return {
        # Nothing is compared with a price that is no longer followed.
        "cell": None if row.unwatched_since else offer.cell,
        "per_sqm": offer.per_sqm,
        "deal": priced.likely_deal,
        "unit": priced.unit,
        "gone_at": row.left_search_at or removed_at,
    }
