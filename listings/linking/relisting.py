"""What a property's earlier adverts say about a later one."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal

from listings.items import Advert
from listings.linking.stored_advert import StoredAdvert

# A site may give a plain date for when an advert was published, and in its own zone.
_DATE_SLACK = timedelta(days=2)
# A seller who posts anew within this has only pushed the advert to the top.
_BUMP_WITHIN = timedelta(days=7)


@dataclass(frozen=True, kw_only=True)
class Relisting:
    earlier_price: Decimal | None
    away_for: timedelta
    first_seen_at: datetime
    # Its advert was replaced at once and at the same price, and not for the first time.
    is_another_bump: bool = False


def relisting(ours: StoredAdvert, earlier: Sequence[StoredAdvert]) -> Relisting | None:
    """None unless the property was off the market when this advert appeared."""
    gaps = [(gap, other) for other in earlier if (gap := other.gap_before(ours)) is not None]
    if not earlier or len(gaps) < len(earlier):
        return None
    away_for, last = min(gaps, key=lambda pair: (pair[0], -pair[1].id))
    if away_for < timedelta() or ours.first_seen_at - away_for > ours.listed_at + _DATE_SLACK:
        return None
    earlier_price, price = last.price_to_compare_with(ours.advert), ours.advert.price
    were_bumps = _follows_at_once(last, ours) and any(_follows_at_once(a, last) for a in earlier)
    return Relisting(
        earlier_price=earlier_price,
        away_for=away_for,
        first_seen_at=min(other.first_seen_at for other in (*earlier, ours)),
        is_another_bump=were_bumps and earlier_price == price,
    )


def _follows_at_once(older: StoredAdvert, newer: StoredAdvert) -> bool:
    gap = older.gap_before(newer) if older.id < newer.id else None
    return gap is not None and gap < _BUMP_WITHIN


def cheapest(advert: Advert, twins: Sequence[StoredAdvert]) -> tuple[Decimal, StoredAdvert] | None:
    priced = [(price, twin) for twin in twins if (price := twin.price_to_compare_with(advert))]
    return min(priced, key=lambda pair: pair[0], default=None)
