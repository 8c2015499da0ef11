"""What a search seems to filter by, and whether a page of results keeps to that.

Sites sometimes drop a search's filters and show all that they have. The filters themselves are not
known, but they show in the address and in what the search's listings have in common.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import filterfalse
from math import comb
from urllib.parse import unquote_plus, urlsplit

from listings.fields import Period
from listings.items import Advert
from listings.phrases import amount
from listings.property.money import Money
from listings.words import any_of, caseless

FEWEST_STRANGERS = 3
# Than a list was.
LONGER, FAR_LONGER = 1.2, 2
_SHARE_IN_COMMON = 0.9
# The known prices come this close to a number that is their limit.
_NEAR_A_LIMIT = 2
_ROUNDING = Decimal("1.01")
_NUMBER = re.compile(r"(\d{1,12})(k\b)?", re.IGNORECASE)
_PARAMETER = re.compile("[&/ ]")
_NAMES_A_LIMIT = any_of(
    r"pri[cjsx]|preis|pre[czç]|cen[ay]|miete|budget|max|min|(?<![a-z])(bis|to|ab|von)\b"
)
_CHANCE = 0.002
_HOUSE_NUMBER = re.compile(r"\b\d{1,3}[a-zA-Z]?(?:$|[ /-])")
_PLACE_WORD = re.compile(r"[^\W\d]{3,}")


def numbers_in(url: str) -> list[Decimal]:
    return list(map(_value, _NUMBER.finditer(_filters(url))))


def has_swollen(total: int | None, usual: int, factor: float) -> bool:
    return bool(total and usual and total > (usual + FEWEST_STRANGERS) * factor)


def broken_filter(
    url: str, known: Sequence[Advert], cards: Sequence[Advert], total: int | None, usual: int
) -> str | None:
    """What many of these unknown cards have that the search's listings do not, in words.

    The list now has `total` results, and had `usual`.
    """
    is_longer, is_far_longer = (has_swollen(total, usual, f) for f in (LONGER, FAR_LONGER))
    # Without a filter a list is longer, which a site need not say.
    may_be_longer = is_longer or total is None
    for limit, is_named, within, beyond in _price_limits(url, known, cards):
        is_broken = is_named and beyond >= (1 if is_longer else FEWEST_STRANGERS)
        if is_broken or (may_be_longer and _is_no_chance(within, beyond, len(cards))):
            return f"it has prices beyond {limit}"
    deals = {advert.deal for advert in known} - {None}
    others = sum(card.deal not in (*deals, None) for card in cards)
    if len(deals) == 1 and is_far_longer and _is_no_chance(len(known), others, len(cards)):
        return "adverts for sale and for rent are mixed"
    asked = set(_PLACE_WORD.findall(_plain(_filters(url))))
    for word, within, elsewhere in _common_places(known, cards):
        # A landlord's new building may be in another town, so that alone is not enough.
        is_asked_for = may_be_longer and word in asked
        is_unlikely = is_far_longer or _is_no_chance(within, elsewhere, len(cards))
        if (is_asked_for or is_far_longer) and is_unlikely:
            return f"most adverts are not in {word.title()}"
    return None


def is_priced_outside(advert: Advert, url: str, shown: Sequence[Advert]) -> bool:
    """Whether a number in the search's address lies between its price and all that are shown."""
    prices, price = _prices(shown, advert.currency), Money.of(advert).monthly
    if not (price and prices):
        return False
    return any(max(prices) <= n < price or price < n <= min(prices) for n in numbers_in(url))


def _price_limits(
    url: str, known: Sequence[Advert], cards: Sequence[Advert]
) -> Iterator[tuple[str, bool, int, int]]:
    """The address's numbers that bound the known prices, with how many cards lie beyond each."""
    currencies = [advert.currency for advert in known]
    currency, text = max(currencies, key=currencies.count, default=None), _filters(url)
    # A site that shows rents by the week may still filter them by the month.
    for period in {None, *(card.price_period for card in cards)}:
        usual, shown = _prices(known, currency, period), _prices(cards, currency, period)
        for match in _NUMBER.finditer(text) if usual else ():
            number, name = _value(match), _PARAMETER.split(text[: match.start()])[-1]
            least, most = number / _ROUNDING, number * _ROUNDING
            is_upper = number / _NEAR_A_LIMIT <= max(usual) <= most
            is_lower = least <= min(usual) <= number * _NEAR_A_LIMIT
            beyond = sum((is_upper and p > most) or (is_lower and p < least) for p in shown)
            is_named = _NAMES_A_LIMIT.search(name) and len(usual) >= FEWEST_STRANGERS
            if beyond * 4 >= len(cards) > 0:
                yield amount(number, currency), bool(is_named), len(usual), beyond


def _common_places(
    known: Sequence[Advert], cards: Sequence[Advert]
) -> Iterator[tuple[str, int, int]]:
    """The words that nearly all known places have and most cards lack, with both counts."""
    usual, shown = ([*filter(None, map(_place_words, adverts))] for adverts in (known, cards))
    for word, count in sorted(Counter(word for words in usual for word in words).items()):
        elsewhere = sum(word not in words for words in shown)
        is_common = count >= max(len(usual) * _SHARE_IN_COMMON, FEWEST_STRANGERS)
        if is_common and elsewhere >= max(FEWEST_STRANGERS, len(cards) / 2):
            yield word, count, elsewhere


def _is_no_chance(known: int, odd: int, cards: int) -> bool:
    """That all the odd ones would be among these cards, if they were like the known adverts."""
    return odd >= FEWEST_STRANGERS and comb(cards, odd) < comb(known + cards, odd) * _CHANCE


def _value(match: re.Match[str]) -> Decimal:
    return Decimal(match[1]) * (1000 if match[2] else 1)


def _prices(
    adverts: Sequence[Advert], currency: str | None, period: Period | None = None
) -> list[Decimal]:
    prices = (Money.of(advert).per(period) for advert in adverts if advert.currency == currency)
    return [price.amount for price in prices if price.amount]


def _place_words(advert: Advert) -> set[str]:
    beyond_street = filterfalse(_HOUSE_NUMBER.search, (advert.address or "").split(","))
    parts = filter(None, (advert.city, advert.district, *beyond_street))
    return set(_PLACE_WORD.findall(_plain(" ".join(parts))))


def _filters(url: str) -> str:
    return unquote_plus(" ".join(urlsplit(url)[2:]))


def _plain(text: str) -> str:
    letters = unicodedata.normalize("NFD", caseless(text))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
