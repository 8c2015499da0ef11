"""Which sources show which listings, and what each card last said."""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime

from peewee import chunked

from listings.rules.change import Card
from listings.rules.money import Money
from listings.store.models import Price, Sighting


def cards(listing_ids: Collection[int]) -> dict[int, dict[str, Card]]:
    """Each listing's cards by source, the most recently seen last."""
    found: dict[int, dict[str, Card]] = defaultdict(dict)
    for ids in chunked(listing_ids, 500):
        query = Sighting.select().where(Sighting.listing.in_(ids))
        for row in query.order_by(Sighting.last_seen_at, Sighting.id):
            found[row.listing_id][row.source] = Card(
                reader=row.card_reader,
                hash=row.card_hash,
                price=Money(row.card_price, row.card_currency) if row.card_shows_price else None,
                fields=frozenset(row.card_fields),
            )
    return found


def past_prices(listing_id: int) -> list[Money]:
    """What a card that lags behind may still be showing."""
    return [Money(p.price, p.currency) for p in Price.select().where(Price.listing == listing_id)]


def save_card(source: str, listing_id: int, card: Card, now: datetime) -> None:
    values = {
        "card_reader": card.reader,
        "card_hash": card.hash,
        "card_fields": sorted(card.fields),
        "card_shows_price": card.price is not None,
        "card_price": card.price and card.price.amount,
        "card_currency": card.price and card.price.currency,
        "last_seen_at": now,
    }
    Sighting.insert(source=source, listing=listing_id, first_seen_at=now, **values).on_conflict(
        conflict_target=[Sighting.source, Sighting.listing], update=values
    ).execute()


def mark_seen(source: str, listing_ids: Collection[int], now: datetime) -> None:
    for ids in chunked(listing_ids, 500):
        these = (Sighting.source == source) & Sighting.listing.in_(ids)
        Sighting.update(last_seen_at=now).where(these).execute()
