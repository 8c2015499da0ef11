"""Whether a card or a page takes back a recent change, as a cache's stale copy would."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from decimal import Decimal

from listings.items import Advert, ChangeKind, Finding
from listings.property.money import Money, ratio, shown_price

_REPRICINGS = (ChangeKind.PRICE_DROP, ChangeKind.PRICE_RISE)
_NEAR = Decimal("1.015")


def undone(
    recent: Sequence[Finding],
    history: Sequence[Money],
    stored: Advert,
    shown: Advert,
    *,
    is_removed: bool,
) -> set[str]:
    """The fields that are back at what they were before. "sold" is a removal or a return."""
    names = set()
    for change in recent:
        if change.kind in _REPRICINGS:
            # The history has it as it was first stated, and the change as it was last.
            earlier = [Money(Decimal(str(change.old)), change.currency, stored.price_period)]
            earlier += history[-1 - sum(c.kind in _REPRICINGS for c in recent) : -1]
            price = shown_price(shown)
            if price and _is_nearer(price, earlier, Money.of(stored)):
                names.add("price")
        elif change.kind is ChangeKind.EDITED:
            for name, earlier in change.old.items():
                if earlier is not None and getattr(stored, name) != getattr(shown, name) == earlier:
                    names.add(name)
        elif change.kind in (ChangeKind.REMOVED, ChangeKind.RETURNED) and is_removed != shown.sold:
            names.add("sold")
    return names


def _is_nearer(price: Money, earlier: Sequence[Money], current: Money) -> bool:
    """A stale copy may have been made at another day's exchange rate."""

    def distance(other: Money) -> Decimal:
        amount = other.in_terms_of(price)
        return ratio(amount, price.amount) if amount and price.amount else Decimal("inf")

    nearest = min(map(distance, earlier))
    return nearest <= _NEAR and nearest < distance(current) and not price.is_same(current)


def is_earlier_copy(stored: Advert, shown: Advert) -> bool:
    """By the site's own word, so that no number of answers makes it true."""
    ours, theirs = stored.modified_at, shown.modified_at
    return isinstance(ours, datetime) and isinstance(theirs, datetime) and theirs < ours


def count_steps(recent: Iterable[Finding], step: Finding) -> tuple[int, int]:
    """How often the price has taken this step lately, and how often the one back."""
    steps = [(change.old, change.new) for change in recent if change.kind in _REPRICINGS]
    amounts = [tuple(Decimal(str(amount)) for amount in each) for each in steps]
    return amounts.count((step.old, step.new)), amounts.count((step.new, step.old))
