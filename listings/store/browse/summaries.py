"""Keeping each listing's summary and indexed words in step with it."""

from collections.abc import Collection, Sequence, Set
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any
from zoneinfo import ZoneInfo

from listings.rules.event_dates import start_of
from listings.rules.money import Money
from listings.store import sightings, statements
from listings.store.browse import word_index
from listings.store.browse.models import Summary
from listings.store.models import Listing

# Sites give the year 1 or 1970 for a date that they lack.
_EARLIEST = datetime(2000, 1, 1, tzinfo=UTC)
_COLUMNS = frozenset(
    {"is_active", "deal", "price", "currency", "sqm_total", "rooms_count", "published_at"}
    | {"latitude", "longitude"}
)


def add(rows: Sequence[Listing]) -> None:
    """For listings that were just created."""
    word_index.save({row.id: _texts(row) for row in rows})
    statements.insert(Summary, [_summary(row, None) | {"news_id": 0} for row in rows])


def refresh(row: Listing, changed: Set[str]) -> None:
    """Call it with the names of the columns that were just saved."""
    if not changed.isdisjoint(word_index.COLUMNS):
        word_index.save({row.id: _texts(row)})
    if not changed.isdisjoint(_COLUMNS):
        query = "SELECT property_id FROM member WHERE listing_id = ?"
        linked = statements.run(query, row.id).fetchone()
        _refresh(row, Listing.get_by_id(linked[0]) if linked else row)


def refresh_property(rows: Sequence[Listing]) -> None:
    """For all the adverts of a property, oldest first, once its links have changed."""
    for row in rows:
        _refresh(row, rows[0])


def mark_active(listing_ids: Collection[int]) -> None:
    if listing_ids:
        Summary.update(is_active=True).where(Summary.listing.in_(listing_ids)).execute()


def listed_at(row: Listing) -> datetime:
    """When it came on the market: as the site says, unless we saw it before that."""
    published = start_of(row.published_at or row.first_seen_at, ZoneInfo("UTC"))
    return published if _EARLIEST <= published < row.first_seen_at else row.first_seen_at


def _refresh(row: Listing, oldest: Listing) -> None:
    """The time on the market and the reduction count from the property's oldest advert."""
    summary = _summary(row, next(iter(sightings.past_prices(oldest.id)), None))
    summary["listed_at"] = min(summary["listed_at"], int(listed_at(oldest).timestamp()))
    statements.update(Summary, row.id, summary)


def _texts(row: Listing) -> list[str | None]:
    return [getattr(row, name) for name in word_index.COLUMNS]


def _summary(row: Listing, first_price: Money | None) -> dict[str, Any]:
    amount = _comparable(row.price, row.currency)
    first = (first_price and _comparable(first_price.amount, first_price.currency)) or 0
    return {
        "listing": row.id,
        "is_active": row.is_active,
        "deal": row.deal,
        "amount": amount,
        "per_sqm": amount / row.sqm_total if amount and row.sqm_total else None,
        "sqm": row.sqm_total,
        "rooms": row.rooms_count,
        "reduction": 1 - amount / first if amount and amount < first else None,
        "listed_at": int(listed_at(row).timestamp()),
        "has_position": row.latitude is not None and row.longitude is not None,
    }


def _comparable(amount: Decimal | None, currency: str | None) -> float | None:
    value = Money(amount, currency).in_euros or amount
    return None if value is None else float(value)
