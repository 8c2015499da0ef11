"""Listings and their history."""

from collections.abc import Collection, Sequence
from dataclasses import fields, replace
from datetime import datetime
from typing import Any

from peewee import chunked

from listings.items import Advert
from listings.rules.change import Known
from listings.rules.fingerprint import content_hash
from listings.rules.money import Money
from listings.store.browse import summaries
from listings.store.models import Listing, Price
from listings.urls import url_key

_ADVERT_COLUMNS = [field.name for field in fields(Advert) if hasattr(Listing, field.name)]


def get(listing_id: int) -> Listing:
    return Listing.get_by_id(listing_id)


def matching(site: str, adverts: Sequence[Advert]) -> list[Listing]:
    """The site's listings that share an id or an address with one of the adverts."""
    found: dict[int, Listing] = {}
    for batch in chunked(adverts, 500):
        same_id = Listing.external_id.in_([a.external_id for a in batch if a.external_id])
        same_url = Listing.url_key.in_([url_key(advert.url) for advert in batch])
        # Two queries, each of which has an index; SQLite would scan the site for their OR.
        for row in Listing.select().where(Listing.site == site, same_id):
            found[row.id] = row
        for row in Listing.select().where(same_url, Listing.id.not_in(list(found))):
            if row.site == site:
                found[row.id] = row
    return [found[listing_id] for listing_id in sorted(found)]


def count_unstruck(listing_ids: Collection[int]) -> int:
    batches = chunked(listing_ids, 500)
    return sum(
        Listing.select().where(Listing.id.in_(ids), Listing.strikes == 0).count() for ids in batches
    )


def advert_of(row: Listing) -> Advert:
    values = {name: getattr(row, name) for name in _ADVERT_COLUMNS}
    return replace(Advert(**values), image_urls=tuple(row.image_urls))


def known(row: Listing) -> Known:
    return Known(
        advert=advert_of(row),
        last_price=Money(row.last_price, row.last_currency) if row.last_price else None,
        price_reader=row.price_reader,
        detail_reader=row.detail_reader,
        detail_fields=frozenset(row.detail_fields),
        card_price_differs=row.card_price_differs,
        detail_due=row.detail_due,
    )


def create(site: str, state: Known, now: datetime) -> Listing:
    columns = _columns(state)
    row = Listing.create(site=site, first_seen_at=now, last_seen_at=now, **columns)
    summaries.refresh(row, columns.keys())
    return row


def update(row: Listing, state: Known | None = None, **values: Any) -> None:
    values = (_columns(state) if state else {}) | values
    changed = {name for name, value in values.items() if getattr(row, name) != value}
    for name in changed:
        setattr(row, name, values[name])
    row.save()
    summaries.refresh(row, changed)


def add_price(row: Listing, price: Money, now: datetime) -> None:
    Price.insert(listing=row.id, price=price.amount, currency=price.currency, date=now).execute()


def mark_seen(listing_ids: Collection[int], now: datetime) -> list[Listing]:
    """Clears their strikes, and returns those that were inactive until now."""
    returned: list[Listing] = []
    for ids in chunked(listing_ids, 500):
        these = Listing.id.in_(ids)
        returned.extend(Listing.select().where(these, ~Listing.is_active).order_by(Listing.id))
        alive = {"last_seen_at": now, "is_active": True, "strikes": 0, "last_strike_at": None}
        Listing.update(alive).where(these).execute()
    summaries.mark_active([row.id for row in returned])
    return returned


def _columns(state: Known) -> dict[str, Any]:
    advert, last = state.advert, state.last_price or Money(None)
    return {name: getattr(advert, name) for name in _ADVERT_COLUMNS} | {
        "image_urls": list(advert.image_urls),
        "attributes": dict(advert.attributes),
        "url_key": url_key(advert.url),
        "content_hash": content_hash(advert),
        "last_price": last.amount,
        "last_currency": last.currency,
        "price_reader": state.price_reader,
        "detail_reader": state.detail_reader,
        "detail_fields": sorted(state.detail_fields),
        "card_price_differs": state.card_price_differs,
        "detail_due": state.detail_due,
    }
