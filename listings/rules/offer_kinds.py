"""What an advert offers and whether for sale or rent, also where its site does not say."""

import re

from listings.rules.keywords import caseless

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

# Only their size matters: a property costs some 200 of its monthly rents.
_ROUGHLY_A_EURO = {
    **dict.fromkeys(("EUR", "USD", "GBP", "CHF", "CAD", "AUD", "NZD", "SGD", "BGN"), 1),
    **dict.fromkeys(("PLN", "RON", "BRL", "ILS", "DKK", "CNY"), 5),
    **dict.fromkeys(("SEK", "NOK", "HKD", "MAD", "CZK", "MXN", "ZAR"), 15),
    **dict.fromkeys(("TRY", "UAH", "THB", "EGP"), 45),
    **dict.fromkeys(("JPY", "ISK", "RSD", "RUB", "INR"), 120),
    "HUF": 400,
}
_HIGHEST_RENT = 20_000
_HIGHEST_RENT_PER_SQM = 150


def kind_of(property_type: str | None, title: str | None) -> str:
    """A type that is not known here is a kind of its own. Most adverts without one are flats."""
    if property_type:
        stated = caseless(property_type).strip()
        return _named(stated.removesuffix("complex")) or stated
    subject = _EXTRAS.split(caseless(title or ""), maxsplit=1)[0]
    kind = _named(subject) or "flat"
    # "3 rooms, garage and lift" is no garage.
    return "flat" if kind in ("parking", "storage") and _ROOMS.search(subject) else kind


def deal_by_price(amount: float | None, currency: str | None, sqm: float | None) -> str | None:
    """None without a price, or in a currency in which rents may be yearly."""
    if not amount or currency not in _ROUGHLY_A_EURO:
        return None
    euros = amount / _ROUGHLY_A_EURO[currency]
    is_rent = euros < _HIGHEST_RENT and (not sqm or euros / sqm < _HIGHEST_RENT_PER_SQM)
    return "rent" if is_rent else "sale"


def _named(text: str) -> str | None:
    found = _KIND.search(text)
    return found.lastgroup if found else None
