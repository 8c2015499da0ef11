"""Telling what a site changed from what a new reader, or an edited profile, reads otherwise.

The earlier reader cannot be asked again. But what it misread is still on the page, and what the
site changed is not.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal
from functools import cached_property
from typing import TYPE_CHECKING

from listings.items import Advert, Reading, start_of
from listings.property.money import Money, ratio
from listings.urls import url_key

if TYPE_CHECKING:
    from listings.html.page import Page

# A greater step is rather a misreading than a seller's.
_LARGEST_REPRICING = Decimal("1.5")
# Within this, a misreading says nothing against the prices before it.
_SLIGHT = Decimal("1.1")


class Contents:
    """What a page holds, whatever a reader makes of it. It is searched only when asked."""

    def __init__(self, page: "Page") -> None:
        self._page = page

    def shows(self, amount: Decimal) -> bool:
        """In any spelling of its digits, in the text or in the markup."""
        first, *others = list(str(int(amount)))
        rest = "".join(rf"[\s.,'’]?{digit}" for digit in others)
        # The markup may count in cents.
        digits = re.compile(rf"{first}(?<!\d.){rest}(?:\d\d)?(?!\d)")
        return bool(digits.search(self._page.text) or digits.search(self._page.visible_text))

    def links_to(self, url: str) -> bool:
        return url_key(url) in self._links

    @cached_property
    def _links(self) -> set[str]:
        urls = (self._page.absolute(anchor.get("href")) for anchor in self._page.tree.iter("a"))
        return {url_key(url) for url in urls if url}


def without_other_rules(reader_tag: str) -> str:
    """As far as it concerns prices. A profile's version ends in `~` and a hash of all its rules."""
    return re.sub(r"~\w+", "", reader_tag)


def is_repriced(old: Money, new: Money, page: Contents) -> bool:
    """For a price that differs from an earlier reader's: whether the site has changed it."""
    before = old.in_terms_of(new)
    if not (old.amount and before) or page.shows(old.amount):
        return False
    if not new.amount:
        return True
    return ratio(before, new.amount) <= _LARGEST_REPRICING and page.shows(new.amount)


def count_misread(history: Sequence[Money], right: Money) -> int:
    """How many of the latest prices fall with the last. A reader errs alike each time."""
    wrong = history[-1].amount
    ours = right.in_terms_of(history[-1])
    if wrong and ours and wrong != ours and ratio(wrong, ours) <= _SLIGHT:
        return 1
    for count, price in enumerate(reversed(history)):
        amount = price.in_terms_of(history[-1])
        if amount and wrong and ours and ratio(amount, ours) < ratio(amount, wrong):
            return count
    return len(history)


@dataclass(frozen=True, kw_only=True)
class EarlierResults:
    """A result page as another reader left it, held against its new reading."""

    is_same_page: bool
    had_next: bool
    total: int | None
    read_at: datetime
    # Its adverts, without the other links that it took for some, and how many are still cards.
    adverts: int
    still_shown: int

    def missed(self, reading: Reading[Advert], are_known: Sequence[bool], number: int) -> set[int]:
        """The positions at which an unknown card was probably there before."""
        cards = reading.items
        if self.is_same_page or not self.adverts:
            return set(range(len(cards)))
        growth = reading.total - self.total if reading.total and self.total else None
        # A page that leads on is full. A last page grows and shrinks with the list.
        room = self.adverts if self.had_next else self.still_shown
        if growth is not None and not self.had_next:
            room = self.adverts + growth
        if len(cards) <= room:
            return set()
        # New adverts come in at the top, and push others off.
        is_at_rest = self.still_shown == self.adverts and (
            self.had_next if growth is None else growth == 0
        )
        top = 0
        if number == 1 and not is_at_rest:
            top = are_known.index(True) if any(are_known) else len(cards)
        return {p for p in range(top, len(cards)) if not self._is_newer(cards[p])}

    def _is_newer(self, card: Advert) -> bool:
        return card.published_at is not None and start_of(card.published_at, UTC) > self.read_at
