"""The dates and ids of a search's known listings, for an unknown card to be held against."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import Any, NamedTuple

from listings.items import Advert, Moment, start_of

# Between a site's date for an advert and its showing in a search, with the zone of a plain date.
LAG = timedelta(days=1)
_FEWEST_PAIRS = 3
_SHARE_IN_ORDER = 0.85


class Listed(NamedTuple):
    external_id: str | None
    published_at: Moment | None
    modified_at: Moment | None
    is_recent_arrival: bool


class KnownList:
    """The listings of the stored pages, in their order. They are loaded only if they are needed."""

    def __init__(self, load: Callable[[], Sequence[Listed]]) -> None:
        self._load = load

    @cached_property
    def listed(self) -> Sequence[Listed]:
        return self._load()

    def has_higher_id(self, card: Advert) -> bool:
        """Rare for an old advert, even where ids are random."""
        return bool((number := _number(card)) and self._highest_id and number > self._highest_id)

    def has_lower_id(self, card: Advert) -> bool:
        number = _number(card)
        return bool(number and _descend(self._ids) and number < self._highest_id)

    def has_earlier_date(self, moment: Moment, shown: Sequence[Advert]) -> bool:
        """By the site's own dates, with those of these cards. Its clock may be far from ours."""
        dates = [start_of(card.published_at, UTC) for card in shown if card.published_at]
        return not self._dates or start_of(moment, UTC) + LAG < max(self._dates + dates)

    def has_later_date(self, moment: Moment) -> bool:
        return bool(self._dates) and start_of(moment, UTC) > max(self._dates)

    def would_have_shown(self, card: Advert) -> bool:
        """It is younger than the end of a list that is in order of age, or of the last change."""
        if card.published_at and self._dates:
            changes = [start_of(one.modified_at, UTC) for one in self.listed if one.modified_at]
            published = start_of(card.published_at, UTC)
            return any(
                _descend(dates) and published > dates[-1] for dates in (self._dates, changes)
            )
        return bool((number := _number(card)) and _descend(self._ids) and number > self._ids[-1])

    @cached_property
    def _ids(self) -> list[int]:
        return list(filter(None, map(_number, self.listed)))

    @cached_property
    def _highest_id(self) -> int:
        earlier = filter(None, (_number(one) for one in self.listed if not one.is_recent_arrival))
        return max(earlier, default=min(self._ids, default=0))

    @cached_property
    def _dates(self) -> list[datetime]:
        return [start_of(one.published_at, UTC) for one in self.listed if one.published_at]


def _number(advert: Advert | Listed) -> int | None:
    text = advert.external_id or ""
    return int(text) if text.isdecimal() and len(text) < 30 else None


def _descend(values: Sequence[Any]) -> bool:
    """But for some that are pinned or bumped."""
    pairs = list(zip(values, values[len(values) // 2 :], strict=False))
    in_order = sum(one >= other for one, other in pairs)
    return len(pairs) >= _FEWEST_PAIRS and in_order >= len(pairs) * _SHARE_IN_ORDER
