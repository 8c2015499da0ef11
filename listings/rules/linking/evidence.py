"""What speaks for two adverts being of one property.

A clue's weight is in bits: roughly, how many of a town's other adverts it rules out. So the clues
add up, as in Fellegi and Sunter's record linkage.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from listings.phrases import counted
from listings.rules.linking.text import Sentence
from listings.rules.linking.traits import Size, Traits

_DEAREST, _CHEAPEST = 1.35, 0.6
_WORDS_OF_A_TEXT = 15
_STEMS_OF_A_TEXT = 12
# Unrelated adverts in one language share about this much of their vocabulary.
_USUAL_OVERLAP = 0.25
_USUAL_MEANING, _SAME_MEANING = 0.7, 0.85
MEANING_WEIGHT = 4


class Clue(NamedTuple):
    weight: float
    reason: str


@dataclass(frozen=True, kw_only=True)
class Shared:
    """What two adverts have in common, and no advert of another property has."""

    photos: int
    reference: bool
    sentences: set[Sentence]
    # The first advert's sentences that other properties have too: an agent's or a builder's.
    boilerplate: set[Sentence]


def clues(ours: Traits, theirs: Traits, shared: Shared, meaning: float | None) -> list[Clue]:
    found = [*size_clues(ours.size, theirs.size), *_price(ours, theirs), *_place(ours, theirs)]
    if shared.photos:
        found.append(
            Clue(13 if shared.photos == 1 else 16, f"{counted(shared.photos, 'photo')} in common")
        )
    if shared.reference:
        found.append(Clue(14, "same agent's reference"))
    if has_same_unit(ours, theirs):
        found.append(Clue(5, "same unit number"))
    return [*found, *_text(ours, theirs, shared, meaning)]


def has_same_unit(ours: Traits, theirs: Traits) -> bool:
    return len(ours.text.units) == 1 and ours.text.units == theirs.text.units


def shared_price(ours: Traits, theirs: Traits) -> float | None:
    """Now or earlier. Sites round a converted price to a whole euro."""
    return next((p for p in ours.prices if any(abs(p - q) < 1 for q in theirs.prices)), None)


def size_clues(ours: Size, theirs: Size) -> Iterator[Clue]:
    """For sizes that do not conflict."""
    if ours.area and theirs.area:
        yield _area(ours.area, theirs.area)
    if ours.rooms and ours.rooms == theirs.rooms:
        yield Clue(1, "same number of rooms")
    if ours.floor is not None and ours.floor == theirs.floor:
        yield Clue(2.5, "same floor")


def _area(one: float, other: float) -> Clue:
    gap, exact = abs(one - other), [area for area in (one, other) if area % 1]
    if len(exact) == 2 and gap < 0.06:
        return Clue(6.5 if one % 0.5 == 0 else 9, "same area")
    if len(exact) == 2:
        return Clue(-1, "another area")
    if gap == 0:
        return Clue(4.5 if one % 5 == 0 else 5.5, "same area")
    if gap < 1:
        return Clue(5, "same area, rounded")
    return Clue(3.5 if 0 in (one % 5, other % 5) else 2, "nearly the same area")


def _price(ours: Traits, theirs: Traits) -> Iterator[Clue]:
    if not (ours.prices and theirs.prices):
        return
    older, newer = (ours, theirs) if ours.id < theirs.id else (theirs, ours)
    ratio = newer.prices[0] / older.prices[-1]
    if price := shared_price(ours, theirs):
        digits = len(str(round(price)).rstrip("0"))
        yield Clue(min(1 + 1.5 * digits, 7), "same price")
    elif 0.97 <= ratio <= 1.03:
        yield Clue(2.5, "nearly the same price")
    elif 0.88 <= ratio <= 1.06:
        yield Clue(1.5, "a similar price")
    elif not 0.8 <= ratio <= 1.1:
        # Beyond these, one is a rent and the other a sale, or they are in different currencies.
        yield Clue(-3 if _CHEAPEST <= ratio <= _DEAREST else -30, "another price")


def _place(ours: Traits, theirs: Traits) -> Iterator[Clue]:
    """The most telling clue alone, since each implies the next."""
    one, other = ours.place, theirs.place
    metres = one.metres_from(other)
    if one.is_on_street_of(other):
        is_one_house = one.number and one.number == other.number
        yield Clue(11.5, "same address") if is_one_house else Clue(8, "same street")
    elif metres is not None and metres < 400:
        # The very same point may be the middle of the district.
        yield Clue(7 if 0 < metres < 150 else 5.5, "close on the map")
    elif one.postcode and one.postcode == other.postcode:
        yield Clue(3.5, "same postcode")
    elif one.district and (one.district == other.district or len(one.names & other.names) > 1):
        yield Clue(3.5, "same district")
    elif metres is not None and metres < 1000:
        yield Clue(3, "close on the map")
    elif one.names and other.names and one.names.isdisjoint(other.names):
        yield Clue(-2, "another place")


def _text(ours: Traits, theirs: Traits, shared: Shared, meaning: float | None) -> list[Clue]:
    """Copied sentences, or else what a rewritten or translated text keeps."""
    length = sum(sentence.length for sentence in shared.sentences)
    copied = Clue(
        min(12 * length / (2 * _WORDS_OF_A_TEXT), 12),
        "same text" if length >= _WORDS_OF_A_TEXT else "a sentence in common",
    )
    kept = [*_figures(ours, theirs, shared.boilerplate)]
    wording = [*_vocabulary(ours, theirs, shared.boilerplate)]
    if meaning is not None and meaning > _USUAL_MEANING:
        share = min((meaning - _USUAL_MEANING) / (_SAME_MEANING - _USUAL_MEANING), 1)
        wording.append(Clue(MEANING_WEIGHT * share, "the texts say the same"))
    kept += [max(wording)] if wording else []
    return [copied] if copied.weight > sum(clue.weight for clue in kept) else kept


def _vocabulary(ours: Traits, theirs: Traits, boilerplate: set[Sentence]) -> Iterator[Clue]:
    one, other = ours.text.stems(boilerplate), theirs.text.stems(boilerplate)
    if min(len(one), len(other)) >= _STEMS_OF_A_TEXT:
        overlap = 2 * len(one & other) / (len(one) + len(other))
        if overlap > _USUAL_OVERLAP:
            yield Clue(min(12 * (overlap - _USUAL_OVERLAP), 5), "similar wording")


def _figures(ours: Traits, theirs: Traits, boilerplate: set[Sentence]) -> Iterator[Clue]:
    """A year, a fee, a terrace's size. Those that are weighed as fields are left out."""
    both = ours.text.figures(boilerplate) & theirs.text.figures(boilerplate)
    fields = {*ours.size, *theirs.size, *ours.prices, *theirs.prices}
    postcodes = (ours.place.postcode, theirs.place.postcode)
    telling = [f for f in both if float(f) not in fields and f"{f:.0f}" not in postcodes]
    if weight := min(sum(map(_weight_of_figure, telling)), 8):
        yield Clue(weight, "the same figures in the text")


def _weight_of_figure(figure: Decimal) -> float:
    """A long one is a telephone number, which all of an agent's adverts have."""
    digits = len(figure.normalize().as_tuple().digits)
    return 0 if digits == 1 or figure >= 100_000 else 1.5 if digits == 2 else 3
