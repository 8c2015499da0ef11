"""What decides which other adverts one is compared with."""

import re
from dataclasses import replace
from decimal import Decimal
from hashlib import blake2b
from math import floor, inf, log
from typing import NamedTuple

from listings.fields import Deal, Period
from listings.items import Advert
from listings.property.money import Money, rough_euros, unit_of
from listings.property.neighbourhood import Neighbourhood, neighbourhood
from listings.words import caseless

# Sizes fall into bands, each a tenth above the last. A band is compared with its neighbours too.
_BAND_RATIO = 1.1

NEIGHBOURING_BANDS = 2

_BANDS = 256

_SMALLEST, _LARGEST = 2, 10**9


class Offer(NamedTuple):
    """What decides which others an advert is compared with, under the names of its fields."""

    site: str
    title: str | None
    price: Decimal | None
    currency: str | None
    sqm_total: float | None
    deal: str | None
    property_type: str | None
    vat_included: bool | None
    district: str | None
    postcode: str | None
    address: str | None
    price_period: Period | None = None

    @property
    def amount(self) -> float | None:
        """In the `unit`, and by the month."""
        return Money.of(self).comparable

    @property
    def unit(self) -> str | None:
        return unit_of(self.currency)

    @property
    def per_sqm(self) -> float | None:
        amount, sqm = self.amount, self.sqm_total
        return amount / sqm if amount and sqm and 0 < sqm < inf else None

    @property
    def likely_deal(self) -> str | None:
        return self.deal or deal_by_price(self)

    @property
    def neighbourhood(self) -> Neighbourhood | None:
        return neighbourhood(self.site, self.district, self.postcode, self.address)

    @property
    def cell(self) -> int | None:
        """One number for its place, terms, kind and band. The next band has the next number."""
        if not (self.price and self.sqm_total and _SMALLEST <= self.sqm_total < _LARGEST):
            return None
        place, deal = self.neighbourhood, self.likely_deal
        if place is None or deal is None:
            return None
        # A price that says nothing of VAT is what the buyer pays, like one that includes it.
        is_net = self.vat_included is not None and not self.vat_included
        kind = kind_of(self.property_type, self.title)
        group = ascii((place.key, deal, self.unit or self.site, is_net, kind))
        number = int.from_bytes(blake2b(group.encode(), digest_size=6).digest())
        return number * _BANDS + _band(self.sqm_total)


def similar_sizes(sqm: float) -> tuple[float, float]:
    band = _band(sqm)
    lowest, beyond = band - NEIGHBOURING_BANDS, band + NEIGHBOURING_BANDS + 1
    return _BAND_RATIO**lowest, _BAND_RATIO**beyond


def _band(sqm: float) -> int:
    return floor(log(sqm, _BAND_RATIO))


_KINDS = {
    "flat": r"wohnung|\b(?:flat|apartment|appartement|studio|penthouse|maisonette|loft|piso)s?\b"
    r"|garçonni|стаен|апартамент|мезонет|ателие|гарсониера",
    "house": r"(?<!rat)(?<!stiegen)haus(?:hälfte)?\b|residence$|къща|\bвила"
    r"|\b(?:(?:town)?house|villa|bungalow|cottage|maison|chalet)\b",
    "parking": r"garage|stellplatz|parkplatz|\bparking|гараж|паркомясто",
    "plot": r"grundstück|baugrund|\b(?:plot|land|terrain)\b|парцел|\bземя",
    "office": r"büro|ordination|\boffice|офис",
    "shop": r"geschäftslokal|\bladen|\b(?:shop|retail)\b|магазин|заведение",
    "storage": r"\blager|\b(?:warehouse|storage)\b|склад",
}
_KIND = re.compile("|".join(f"(?P<{kind}>{words})" for kind, words in _KINDS.items()))
# What follows these in a title comes with the property, or lies near it.
_EXTRAS = re.compile(r"\s(?:with|incl|near|in|on|mit|inkl|samt|nahe|im|am|avec|с|със|до|в)\b|\+")
_ROOMS = re.compile(r"zimmer|\bzi\b|\bwhg\b|room|\bbed\b|pièces")

# A rent there may be by the year, or a deposit that stands for it, and so as large as a price.
_WITH_LARGE_RENTS = frozenset({"AED", "SAR", "QAR", "NGN", "IDR", "KRW"})
# Between these two lie plots, garages and village houses, and the dearest lets.
_LOWEST_SALE, _HIGHEST_RENT = 8_000, 20_000
_HIGHEST_RENT_PER_SQM = 150


def kind_of(property_type: str | None, title: str | None) -> str:
    """A type that is not known here is a kind of its own. Most adverts without one are flats."""
    if property_type:
        stated = caseless(property_type).strip()
        return _named(stated.removesuffix("complex")) or stated
    return stated_kind(None, title) or "flat"


def stated_kind(property_type: str | None, title: str | None) -> str | None:
    """None unless its type or its title names one of the known kinds."""
    if kind := _named(caseless(property_type or "").strip().removesuffix("complex")):
        return kind
    subject = _EXTRAS.split(caseless(title or ""), maxsplit=1)[0]
    kind = _named(subject)
    # "3 rooms, garage and lift" is no garage.
    return "flat" if kind in ("parking", "storage") and _ROOMS.search(subject) else kind


def deal_by_price(offer: Offer | Advert) -> Deal | None:
    """None without a price, in a currency in which rents may be yearly, or if it may be either."""
    if offer.price_period:
        return "rent"
    euros, sqm = rough_euros(offer.price, offer.currency), offer.sqm_total
    if not euros or offer.currency in _WITH_LARGE_RENTS:
        return None
    if euros >= _HIGHEST_RENT or (sqm and euros / sqm >= _HIGHEST_RENT_PER_SQM):
        return "sale"
    return "rent" if euros < _LOWEST_SALE else None


def with_likely_deal(advert: Advert) -> Advert:
    """As a crawl would store it."""
    return replace(advert, deal=advert.deal or deal_by_price(advert))


def _named(text: str) -> str | None:
    found = _KIND.search(text)
    return found.lastgroup if found else None
