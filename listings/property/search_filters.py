"""What a search seems to filter by, and whether a page of results keeps to that.

Sites sometimes drop a search's filters and show all that they have. The filters themselves are not
known, but they show in the address and in what the search's listings have in common.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from urllib.parse import unquote_plus, urlsplit

from listings.items import Advert
from listings.phrases import amount
from listings.words import caseless

FEWEST_STRANGERS = 3
# Than a list was.
LONGER, FAR_LONGER = 1.2, 2
_SHARE_IN_COMMON = 0.9
# The known prices come this close to a number that is their limit.
_NEAR_A_LIMIT = 2
_NUMBER = re.compile(r"(\d{1,12})(k\b)?", re.IGNORECASE)
_PLACE_WORD = re.compile(r"[^\W\d]{3,}")


def numbers_in(url: str) -> list[Decimal]:
    found = _NUMBER.findall(_filters(url))
    return [Decimal(digits) * (1000 if thousands else 1) for digits, thousands in found]


def has_swollen(total: int | None, usual: int, factor: float) -> bool:
    return bool(total and usual and total > (usual + FEWEST_STRANGERS) * factor)


def broken_filter(
    url: str, known: Sequence[Advert], cards: Sequence[Advert], total: int | None, usual: int
) -> str | None:
    """What many of these unknown cards have that the search's listings do not, in words.

    The list now has `total` results, and had `usual`.
    """
    if len(known) < FEWEST_STRANGERS:
        return None
    fewest = 1 if has_swollen(total, usual, LONGER) else FEWEST_STRANGERS
    if limit := _broken_price_limit(url, known, cards, max(fewest, len(cards) / 4)):
        return f"it has prices beyond {limit}"
    is_far_longer, deals = has_swollen(total, usual, FAR_LONGER), {a.deal for a in known} - {None}
    if len(deals) == 1 and is_far_longer:
        others = sum(card.deal not in (*deals, None) for card in cards)
        if others >= max(FEWEST_STRANGERS, len(cards) / 4):
            return "adverts for sale and for rent are mixed"
    return _missing_place(url, known, cards, is_far_longer)


def is_priced_outside(advert: Advert, others: Sequence[Advert]) -> bool:
    prices = _prices(others, advert.currency)
    return bool(advert.price and prices and not min(prices) <= advert.price <= max(prices))


def _broken_price_limit(
    url: str, known: Sequence[Advert], cards: Sequence[Advert], fewest: float
) -> str | None:
    currency = Counter(advert.currency for advert in known).most_common(1)[0][0]
    usual, shown = _prices(known, currency), _prices(cards, currency)
    for number in numbers_in(url) if len(usual) >= FEWEST_STRANGERS else ():
        is_upper = max(usual) <= number <= max(usual) * _NEAR_A_LIMIT
        is_lower = min(usual) >= number >= min(usual) / _NEAR_A_LIMIT
        beyond = sum((is_upper and p > number) or (is_lower and p < number) for p in shown)
        if beyond >= fewest:
            return amount(number, currency)
    return None


def _missing_place(
    url: str, known: Sequence[Advert], cards: Sequence[Advert], is_far_longer: bool
) -> str | None:
    """A landlord's new building may be in another town, so that alone is not enough."""
    usual, shown = ([*filter(None, map(_place_words, adverts))] for adverts in (known, cards))
    counts = Counter(word for words in usual for word in words)
    least = max(len(usual) * _SHARE_IN_COMMON, FEWEST_STRANGERS)
    asked = set(_PLACE_WORD.findall(_plain(_filters(url))))
    for word in sorted(word for word, count in counts.items() if count >= least):
        elsewhere = sum(word not in words for words in shown)
        if (word in asked or is_far_longer) and elsewhere >= max(FEWEST_STRANGERS, len(cards) / 2):
            return f"most adverts are not in {word.title()}"
    return None


def _prices(adverts: Sequence[Advert], currency: str | None) -> list[Decimal]:
    return [advert.price for advert in adverts if advert.price and advert.currency == currency]


def _place_words(advert: Advert) -> set[str]:
    parts = filter(None, (advert.city, advert.district, advert.address))
    return set(_PLACE_WORD.findall(_plain(" ".join(parts))))


def _filters(url: str) -> str:
    return unquote_plus(" ".join(urlsplit(url)[2:]))


def _plain(text: str) -> str:
    letters = unicodedata.normalize("NFD", caseless(text))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
