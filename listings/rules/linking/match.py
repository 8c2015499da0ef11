"""Weighing one pair of adverts, and choosing among several that match."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from listings.rules.linking.conflicts import conflict
from listings.rules.linking.crowd import Crowd
from listings.rules.linking.evidence import (
    MEANING_WEIGHT,
    Shared,
    clues,
    has_same_unit,
    shared_price,
)
from listings.rules.linking.traits import Traits

# Bits. Area, rooms, floor, price and district together fall short of it, as they coincide in any
# large town.
ENOUGH = 21
# One site's live adverts are mostly of different properties.
_ENOUGH_SIDE_BY_SIDE = 26
# A card that has this much may be settled by its page.
_LIKELY = 10
_CLEAR_LEAD = 5
_WORDS_OF_ITS_OWN = 20
_SMALL_FIGURE = re.compile(r"\b\d{1,2}\b")


@dataclass(frozen=True, kw_only=True)
class Match:
    other: Traits
    weight: float
    reasons: tuple[str, ...]
    # None if the two may be identical units, which no weight tells apart.
    needed: float | None
    # The same, if the older advert turned out to be gone.
    needed_if_gone: float | None

    @property
    def holds(self) -> bool:
        return self.needed is not None and self.weight >= self.needed

    @property
    def holds_if_gone(self) -> bool:
        return self.needed_if_gone is not None and self.weight >= self.needed_if_gone

    @property
    def is_likely(self) -> bool:
        return self.weight >= _LIKELY

    @property
    def may_hold_by_meaning(self) -> bool:
        least = self.needed_if_gone
        return least is not None and least - MEANING_WEIGHT <= self.weight < least


def match(ours: Traits, theirs: Traits, crowd: Crowd, meaning: float | None = None) -> Match | None:
    """None if they conflict."""
    if conflict(ours, theirs):
        return None
    shared = crowd.shared_with(theirs)
    found = clues(ours, theirs, shared, meaning)
    is_series = bool(crowd.siblings) or _is_one_form_filled_twice(ours, theirs)
    apart, beside = (_needed(ours, theirs, shared, is_series, b) for b in (False, True))
    return Match(
        other=theirs,
        weight=sum(clue.weight for clue in found),
        reasons=tuple(clue.reason for clue in sorted(found, reverse=True) if clue.weight >= 1),
        needed=beside if ours.stood_beside(theirs) else apart,
        needed_if_gone=apart,
    )


@dataclass(frozen=True)
class Option:
    """A property that an advert could join."""

    adverts: Sequence[Traits]
    matches: Sequence[Match]
    # The adverts that the user has split from it.
    kept_apart: Collection[int]

    @property
    def weight(self) -> float:
        return max((match.weight for match in self.matches), default=0)


def choose(own: Option, options: Sequence[Option]) -> list[Match]:
    """All that fit together. Of two that exclude each other, only one that is clearly better."""
    options = sorted((o for o in options if _fit(own, o)), key=lambda o: -o.weight)
    chosen = [
        option
        for option in options
        if all(
            rival is option or _fit(option, rival) or option.weight >= rival.weight + _CLEAR_LEAD
            for rival in options
        )
    ]
    return [match for option in chosen for match in option.matches]


def _fit(one: Option, other: Option) -> bool:
    """Two adverts that stood side by side are joined only on their own evidence."""
    matched = {match.other.id for match in (*one.matches, *other.matches)}
    # The advert that is being linked comes first in its own option, which has no matches.
    subject = None if one.matches else one.adverts[0]
    for ours in one.adverts:
        for theirs in other.adverts:
            if theirs.id in one.kept_apart or conflict(ours, theirs):
                return False
            if ours.stood_beside(theirs) and not (ours is subject and theirs.id in matched):
                return False
    return True


def _needed(
    ours: Traits, theirs: Traits, shared: Shared, is_series: bool, is_beside: bool
) -> float | None:
    """A building's units share address, text and pictures, so those do not tell them apart."""
    if has_same_unit(ours, theirs) or (shared.reference and not is_series):
        return ENOUGH
    is_one_floor = ours.size.floor is not None and theirs.size.floor is not None
    is_new_build = ours.text.says_new_build or theirs.text.says_new_build
    own_words = sum(s.length for s in shared.sentences if not s.has_figure)
    if is_series and own_words < _WORDS_OF_ITS_OWN:
        if shared.reference:
            return ENOUGH
        is_twin = ours.site != theirs.site and is_one_floor and shared_price(ours, theirs)
        return ENOUGH if not is_beside and (is_twin or (shared.photos and is_one_floor)) else None
    if is_beside:
        has_one_text = _share_of_text(ours, theirs) >= 0.5
        is_doubtful = is_new_build or not is_one_floor or (has_one_text and not shared.photos)
        return None if is_doubtful else _ENOUGH_SIDE_BY_SIDE
    return None if is_new_build and not (is_one_floor or shared_price(ours, theirs)) else ENOUGH


def _share_of_text(ours: Traits, theirs: Traits) -> float:
    one, other = ours.text.sentences.keys(), theirs.text.sentences.keys()
    return len(one & other) / min(len(one), len(other)) if one and other else 1


def _is_one_form_filled_twice(ours: Traits, theirs: Traits) -> bool:
    """The same sentence about another floor or door. A rounded area is no such difference."""
    areas = {f"{area:.0f}" for area in (ours.size.area, theirs.size.area) if area}
    forms = [
        {
            _SMALL_FIGURE.sub("#", s.text)
            for s in one.text.sentences
            if s not in other.text.sentences and areas.isdisjoint(s.text.split(" "))
        }
        for one, other in ((ours, theirs), (theirs, ours))
    ]
    return not forms[0].isdisjoint(forms[1])
