"""Cards that take back a recent change, as those of a cached result page do."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from listings.html.fingerprint import card_hash
from listings.items import Advert
from listings.property.queries import listings, recent_changes
from listings.property.queries.identity import KnownListings
from listings.urls import has_own_page


class StaleCards(NamedTuple):
    # The listings whose own pages can say what is true.
    disputed: frozenset[int]
    # There are others, which only the result page can tell of.
    need_repeating: bool


def stale_cards(cards: Sequence[Advert], known: KnownListings, reader: str) -> StaleCards:
    disputed, need_repeating, now = set(), False, datetime.now(UTC)
    for card in cards:
        row = known.find(card)
        if not (row and (names := recent_changes.undone_by(card, row, now))):
            continue
        previous, stored = known.previous_card(row), listings.known(row)
        if previous is None or previous.reader != reader or stored.is_sold_on_page:
            continue
        # One that merely lags behind its page has not moved.
        if previous.hash == card_hash(card) and not row.is_removed:
            continue
        is_only_on_card = "price" in names - stored.detail_fields and stored.detail_reader
        if has_own_page(row.url) and not (is_only_on_card or card.sold or previous.sold):
            disputed.add(row.id)
        else:
            need_repeating = True
    return StaleCards(frozenset(disputed), need_repeating)
