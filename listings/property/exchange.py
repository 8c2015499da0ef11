"""Telling prices that a site has converted from prices that their sellers have changed.

A seller picks round amounts and round cuts, one advert at a time. An exchange rate moves every
amount by the same odd share.
"""

from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta
from decimal import Decimal
from statistics import median
from typing import NamedTuple

from listings.property.money import Money

# Among an advert's attributes: its seller's price, as in "4500000 THB".
CONVERTED_FROM = "converted_from"

_FEWEST_ALIKE = 3
# How far two sites, or two hours, may differ in a rate.
_SPREAD = Decimal("0.005")
_DRIFT_OF_A_DAY, _FARTHEST_DRIFT = Decimal("0.003"), Decimal("0.05")
# No seller cuts every price by less.
_SMALLEST_SALE = Decimal("0.009")
_LARGEST_COMMON_DRIFT = Decimal("0.1")
_HIGHEST_RENT = 10_000


class Step(NamedTuple):
    """From a listing's stored price to the one that is shown, both by the same period."""

    old: Decimal
    new: Decimal
    old_currency: str | None
    new_currency: str | None

    @classmethod
    def between(cls, old: Money, new: Money) -> "Step | None":
        if not (old.amount and new.amount):
            return None
        if old.is_same(new):
            return cls(new.amount, new.amount, new.currency, new.currency)
        if (converted := old.in_terms_of(new)) is not None:
            return cls(converted, new.amount, new.currency, new.currency)
        amount = old.beside(new).per(new.beside(old).period).amount
        return cls(amount or old.amount, new.amount, old.currency, new.currency)

    @property
    def currencies(self) -> str | None:
        """As in "EUR USD". None within one currency."""
        is_same = self.old_currency == self.new_currency
        return None if is_same else f"{self.old_currency} {self.new_currency}"

    @property
    def ratio(self) -> Decimal:
        return self.new / self.old

    def follows(self, rate: Decimal) -> bool:
        return abs(self.ratio / rate - 1) <= _SPREAD + min(
            _last_digit(self.new) / self.new, _SPREAD
        )


def conversion_rates(steps: Sequence[Step]) -> dict[str, Decimal]:
    """For each pair of currencies that several adverts of a page have changed between."""
    ratios = defaultdict(list)
    for step in steps:
        if step.currencies:
            ratios[step.currencies].append(step.ratio)
    return {pair: median(found) for pair, found in ratios.items() if len(found) >= _FEWEST_ALIKE}


def common_drift(steps: Sequence[Step]) -> Decimal | None:
    """The rate that many prices of a page have followed within their currency, if any."""
    moved = [step for step in steps if step.old != step.new and not step.currencies]
    if len(moved) < _FEWEST_ALIKE:
        return None
    rate = median(step.ratio for step in moved)
    alike = [step for step in moved if step.follows(rate)]
    cuts = [step.old - step.new for step in alike]
    is_one_amount = len(set(cuts)) == 1 and _is_round(cuts[0], like=alike[0].new)
    if len(alike) < _FEWEST_ALIKE or is_one_amount:
        return None
    if abs(rate - 1) < _SMALLEST_SALE:
        return rate if len(alike) * 2 >= len(steps) or _are_odd(alike) else None
    is_whole_percent = abs(rate * 200 - round(rate * 200)) < Decimal("0.02")
    is_drift = _are_odd(alike) and not is_whole_percent and abs(rate - 1) < _LARGEST_COMMON_DRIFT
    return rate if is_drift else None


def is_drift(step: Step, unseen_for: timedelta, *, do_prices_float: bool) -> bool:
    """For one advert by itself. `do_prices_float`: the site's prices have lately moved together."""
    days = Decimal(max(unseen_for / timedelta(days=1), 0))
    # Rounding to a whole amount may have made up the rest.
    size = abs(step.ratio - 1) - min(1 / step.old, _SMALLEST_SALE)
    if size > min(_SPREAD + _DRIFT_OF_A_DAY * days, _FARTHEST_DRIFT):
        return False
    if do_prices_float:
        return True
    if _is_round(step.old - step.new, like=step.new):
        return False
    # Sellers take 1 off a round price, and never add it.
    if step.new - step.old == 1:
        return True
    # A converted amount is round now and then, but hardly twice in a row.
    odd = sum(not _is_round(amount) for amount in (step.old, step.new))
    return odd == 2 or (odd == 1 and size < _SPREAD)


def _is_chosen(step: Step) -> bool:
    return _is_round(step.new) or _is_round(step.old - step.new, like=step.new)


def _are_odd(steps: Sequence[Step]) -> bool:
    return sum(not (_is_round(step.old) or _is_chosen(step)) for step in steps) * 2 > len(steps)


def _is_round(amount: Decimal, like: Decimal | None = None) -> bool:
    """Or just under it, as 999 is."""
    unit = 5 if (like or amount) < _HIGHEST_RENT else 50
    return amount % unit == 0 or (like is None and (amount + 1) % 50 == 0)


def _last_digit(amount: Decimal) -> Decimal:
    return Decimal(10) ** int(amount.normalize().as_tuple().exponent)
