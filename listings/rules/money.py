"""Comparing prices, also across the fixed rate between leva and euros."""

from dataclasses import dataclass
from decimal import Decimal
from typing import TypeVar

from listings.items import Advert

LEVA_PER_EURO = Decimal("1.95583")
_PER_EURO = {"EUR": Decimal(1), "BGN": LEVA_PER_EURO}
_CENT = Decimal("0.01")
AmountT = TypeVar("AmountT", Decimal, float)


@dataclass(frozen=True, slots=True)
class Money:
    """An asking price. Without an amount it is "on request"."""

    amount: Decimal | None
    currency: str | None = None

    def converted(self, currency: str | None) -> Decimal | None:
        """The amount in another currency, where the rate is fixed or a currency is not given."""
        if self.amount is None or None in (currency, self.currency) or currency == self.currency:
            return self.amount
        if currency in _PER_EURO and self.currency in _PER_EURO:
            return (self.amount / _PER_EURO[self.currency] * _PER_EURO[currency]).quantize(_CENT)
        return None

    @property
    def in_euros(self) -> Decimal | None:
        return self.converted("EUR") if self.currency else None

    @property
    def comparable(self) -> Decimal | None:
        """In euros where the rate is fixed, else in its own currency."""
        return self.in_euros or self.amount

    def is_same(self, other: "Money") -> bool:
        if self.amount is None or other.amount is None:
            return self.amount is other.amount
        if None in (self.currency, other.currency) or self.currency == other.currency:
            return self.amount == other.amount
        ours, theirs = self.in_euros, other.in_euros
        return ours is not None and theirs is not None and not amounts_differ(ours, theirs)


def amounts_differ(one: AmountT, other: AmountT) -> bool:
    """For amounts of which one may be converted: sites round that to a whole euro."""
    return abs(one - other) >= 1


def is_lower(amount: AmountT | None, other: AmountT | None) -> bool:
    """By more than such rounding. False if either is unknown."""
    if amount is None or other is None:
        return False
    return amount < other and amounts_differ(amount, other)


def comparable_amount(amount: Decimal | None, currency: str | None) -> float | None:
    value = Money(amount, currency).comparable
    return None if value is None else float(value)


def unit_of(currency: str | None) -> str | None:
    """That of a comparable amount."""
    return "EUR" if currency == "BGN" else currency


def shown_price(advert: Advert) -> Money | None:
    """None where the page says nothing about the price."""
    if advert.price is None and not advert.price_on_request:
        return None
    return Money(advert.price, advert.currency)


def vat_differs(one: bool | None, other: bool | None) -> bool:
    """One price is said to include VAT and the other not to, so neither is a cut of the other."""
    return {one, other} == {True, False}
