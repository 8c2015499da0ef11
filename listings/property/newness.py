"""Whether an advert that a search shows for the first time is news, or was there before.

A list that was read whole has no advert to spare: an unknown one has entered it. In any other, an
old advert may merely have come into view, so its dates, its id and its place decide.
"""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from enum import Enum, auto
from functools import cached_property
from itertools import compress

from listings.items import Advert, Moment, start_of
from listings.property.known_list import LAG, KnownList
from listings.property.search_filters import numbers_in
from listings.urls import url_key

# An advert that is older than this has been on the market, whenever watching began.
NEW_FOR = timedelta(days=7)
_SHORTEST_LAG = timedelta(hours=1)
# So many old adverts do not enter a search together.
_SEVERAL = 3
# Nor do so many of any age, where there was none at all.
_A_STOCK = 10
# A limit in the address is at most so many times a price, or the price of one that was just cut.
_HIGHEST_LIMIT, _LIMIT_AFTER_A_CUT = Decimal(10), Decimal("1.2")


class Place(Enum):
    """Where an unknown card stands in the list."""

    # Above every known one.
    TOP = auto()
    INSIDE = auto()
    # Below the last known one, where removals pull adverts up from beyond a cap.
    END = auto()
    # On pages that this search has not read before.
    UNREAD = auto()


@dataclass(frozen=True, kw_only=True)
class Coverage:
    """What earlier runs have seen of the list."""

    url: str
    watched_since: datetime
    # When its first page was last read.
    last_read_at: datetime
    # When the last pass through all its pages began.
    last_pass_at: datetime
    now: datetime
    is_newest_first: bool
    is_cut_off: bool
    # As the site now states it.
    total: int | None = None
    was_always_empty: bool = False
    # Adverts slipped between its pages, and not all of them have turned up.
    has_unseen: bool = False
    # It is longer than it was, so no cap has made it end.
    has_grown: bool = False
    # This run has already met several old adverts on one page.
    has_met_old: bool = False
    # After an edit: what the former search would have told, by id or address.
    former_news: Set[str] | None = None

    @property
    def since(self) -> datetime:
        """What was published later is new."""
        return max(self.watched_since, self.last_read_at - NEW_FOR)


class Newness:
    """For the unknown cards of one page."""

    def __init__(
        self,
        coverage: Coverage,
        known: KnownList,
        cards: Sequence[Advert],
        are_known: Sequence[bool],
    ) -> None:
        self._coverage, self._known, self._cards = coverage, known, cards
        self._known_cards = list(compress(cards, are_known))

    def already_there(self, unknown: Sequence[tuple[Advert, Place]]) -> list[Advert]:
        return [card for card, place in unknown if not self._is_news(card, place, unknown)]

    def is_certainly_new(self, card: Advert) -> bool:
        return self._is_posted_since(card) or self._has_new_id(card)

    def count_overlooked(self, cards: Sequence[Advert]) -> int:
        """Those that are old, or by the site's own clock older than the last look at the list."""
        coverage, dates = self._coverage, [card.published_at for card in cards]
        newest = max((start_of(date, UTC) for date in dates if date), default=coverage.now)
        last_look = newest - (coverage.now - coverage.last_read_at) - _SHORTEST_LAG
        return sum(
            self.is_old(card) or bool(date and _end_of(date) < last_look)
            for card, date in zip(cards, dates, strict=True)
        )

    def is_old(self, card: Advert) -> bool:
        """As far as the card itself says."""
        known = self._known
        if card.bumped:
            return True
        if dated := _first_date(card, self._coverage.since):
            is_early = self._is_before(dated, LAG) and known.has_earlier_date(dated, self._cards)
            return is_early and bool(card.published_at or not known.has_higher_id(card))
        return known.has_lower_id(card)

    def _is_news(self, card: Advert, place: Place, page: Sequence[tuple[Advert, Place]]) -> bool:
        coverage = self._coverage
        if place is Place.UNREAD:
            return coverage.former_news is not None and self._is_news_after_edit(card)
        if place is Place.END and coverage.is_cut_off:
            is_just_changed = _is_after(card.modified_at, coverage.last_pass_at)
            is_cut = is_just_changed and not card.bumped and self._has_price_limit(card)
            return is_cut or (not coverage.is_newest_first and self.is_certainly_new(card))
        if self._is_posted_since(card):
            return True
        if coverage.has_unseen and not self._is_renewed(card):
            return not self._has_slipped(card, place, page)
        is_a_stock = max(len(page), coverage.total or 0) >= _A_STOCK or coverage.has_met_old
        if is_a_stock and coverage.was_always_empty:
            return False
        if len(page) >= _SEVERAL and self._is_part_of_a_stock(card, place, page):
            return False
        return not self.is_old(card) or self._has_entered(card, place)

    def _is_news_after_edit(self, card: Advert) -> bool:
        was_awaited = identity(card) in (self._coverage.former_news or ())
        is_unchanged = card.modified_at and self.is_old(card) and not self._is_renewed(card)
        return self._is_posted_since(card) or (was_awaited and not is_unchanged)

    def _has_slipped(
        self, card: Advert, place: Place, page: Sequence[tuple[Advert, Place]]
    ) -> bool:
        known, dated = self._known, _first_date(card, self._coverage.since)
        is_shuffled = sum(other is not Place.TOP for _, other in page) > 1
        is_on_top = place is Place.TOP and self._coverage.is_newest_first and not is_shuffled
        if dated and self._is_before(dated, timedelta()):
            return not (is_on_top and (known.has_later_date(dated) or known.has_higher_id(card)))
        return not (is_on_top or known.has_higher_id(card))

    def _is_part_of_a_stock(
        self, card: Advert, place: Place, page: Sequence[tuple[Advert, Place]]
    ) -> bool:
        """Adverts that come together were hidden by a fault or a cap, unless they are all new."""
        if self._may_be_pulled_up(place) and not self._known.has_higher_id(card):
            return sum(other is Place.END for _, other in page) >= _SEVERAL
        is_most = len(page) > len(self._known_cards)
        old = [c for c, _ in page if self.is_old(c) and (is_most or not self._is_renewed(c))]
        are_all_cut = all(self._has_price_limit(c, _LIMIT_AFTER_A_CUT) for c in old)
        return len(old) >= _SEVERAL and card in old and not are_all_cut

    def _has_entered(self, card: Advert, place: Place) -> bool:
        """For an old advert: whether it came into the search, as by a cut, or only into view."""
        coverage = self._coverage
        if card.promoted:
            return False
        if coverage.is_cut_off and coverage.is_newest_first:
            is_unchanged = card.modified_at and not self._is_renewed(card)
            # Had it matched the search when it was posted, it would have stood at the top.
            was_outside = _is_after(card.published_at, coverage.watched_since)
            is_in_reach = was_outside or self._known.would_have_shown(card)
            return is_in_reach and not (card.bumped or is_unchanged)
        if self._is_renewed(card):
            return self._may_have_been_cut(card, place)
        return not (card.modified_at or coverage.has_met_old or self._may_be_pulled_up(place))

    def _may_have_been_cut(self, card: Advert, place: Place) -> bool:
        """Otherwise its seller has renewed it. A number in the address may stand for any filter."""
        has_numbers = bool(numbers_in(self._coverage.url))
        is_likely = not card.bumped and (has_numbers or place is not Place.TOP)
        return is_likely or self._has_price_limit(card)

    def _has_price_limit(self, card: Advert, within: Decimal = _HIGHEST_LIMIT) -> bool:
        price, numbers = card.price, numbers_in(self._coverage.url)
        return bool(price and any(price <= number <= price * within for number in numbers))

    def _may_be_pulled_up(self, place: Place) -> bool:
        """Some sites show only their latest adverts, and do not say so."""
        return (
            place is Place.END and self._coverage.is_newest_first and not self._coverage.has_grown
        )

    def _has_new_id(self, card: Advert) -> bool:
        is_early = card.published_at and self._is_before(card.published_at, LAG)
        return not (card.bumped or is_early) and self._known.has_higher_id(card)

    def _is_posted_since(self, card: Advert) -> bool:
        return self._is_dated_since(card) and not card.bumped and self._are_dates_telling

    def _is_dated_since(self, card: Advert) -> bool:
        coverage, published = self._coverage, card.published_at
        return bool(published and coverage.since < start_of(published, UTC) < coverage.now + LAG)

    @cached_property
    def _are_dates_telling(self) -> bool:
        """After an edit, a site that dates every advert today would have all of them told."""
        if self._coverage.former_news is None:
            return True
        return sum(map(self._is_dated_since, self._known_cards)) * 2 <= len(self._known_cards)

    def _is_renewed(self, card: Advert) -> bool:
        modified = card.modified_at
        return card.bumped or bool(modified and not self._is_before(modified, timedelta()))

    def _is_before(self, moment: Moment, slack: timedelta) -> bool:
        return _end_of(moment) + slack < self._coverage.since


def identity(card: Advert) -> str:
    return card.external_id or url_key(card.url)


def _end_of(moment: Moment) -> datetime:
    return start_of(moment, UTC) + timedelta(days=not isinstance(moment, datetime))


def _is_after(moment: Moment | None, other: datetime) -> bool:
    return moment is not None and start_of(moment, UTC) > other


def _first_date(card: Advert, since: datetime) -> Moment | None:
    """A recent change says nothing of an advert's age."""
    modified = card.modified_at
    return card.published_at or (modified if modified and start_of(modified, UTC) < since else None)
