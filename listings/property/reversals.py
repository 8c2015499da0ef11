"""Whether a card or a page takes back a recent change, as a cache's stale copy would."""

from collections.abc import Iterable
from datetime import datetime
from decimal import Decimal

from listings.items import Advert, ChangeKind, Finding
from listings.property.money import Money, shown_price

_REPRICINGS = (ChangeKind.PRICE_DROP, ChangeKind.PRICE_RISE)


def undone(
    recent: Iterable[Finding], stored: Advert, shown: Advert, *, is_removed: bool
) -> set[str]:
    """The fields that are back at what they were before. "sold" is a removal or a return."""
    names = set()
    for change in recent:
        if change.kind in _REPRICINGS:
            earlier = Money(Decimal(str(change.old)), change.currency, stored.price_period)
            price = shown_price(shown)
            if price and price.is_same(earlier) and not price.is_same(Money.of(stored)):
                names.add("price")
        elif change.kind is ChangeKind.EDITED:
            for name, earlier in change.old.items():
                if earlier is not None and getattr(stored, name) != getattr(shown, name) == earlier:
                    names.add(name)
        elif change.kind in (ChangeKind.REMOVED, ChangeKind.RETURNED) and is_removed != shown.sold:
            names.add("sold")
    return names


def is_earlier_copy(stored: Advert, shown: Advert) -> bool:
    """By the site's own word, so that no number of answers makes it true."""
    ours, theirs = stored.modified_at, shown.modified_at
    return isinstance(ours, datetime) and isinstance(theirs, datetime) and theirs < ours


def repeats(recent: Iterable[Finding], finding: Finding) -> bool:
    """Whether the same step was taken, and taken back, just before."""
    return finding.kind in _REPRICINGS and any(
        change.kind is finding.kind and Decimal(str(change.new)) == finding.new for change in recent
    )
