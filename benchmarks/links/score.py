"""The stored properties and `relisted` changes, against what is true."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import combinations

from benchmarks.links.model import Posting

Pair = tuple[int, int]
Seen = Mapping[int, tuple[Posting, float]]


@dataclass
class Score:
    """Counts by kind of case, which add up over seeds."""

    true_pairs: Counter[str] = field(default_factory=Counter)
    found_pairs: Counter[str] = field(default_factory=Counter)
    wrong_pairs: Counter[str] = field(default_factory=Counter)
    returns: Counter[str] = field(default_factory=Counter)
    found_returns: Counter[str] = field(default_factory=Counter)
    wrong_returns: Counter[str] = field(default_factory=Counter)

    def add(self, other: "Score") -> None:
        for name, counts in vars(self).items():
            counts.update(getattr(other, name))


class Comparison:
    """A pair is any two adverts of one property, whether or not a link joins them directly."""

    def __init__(
        self, seen: Seen, property_of: Mapping[int, Hashable], relisted: list[int]
    ) -> None:
        self._seen, self._relisted = seen, relisted
        self._flats = _groups(seen, lambda i: seen[i][0].flat.id)
        self._true = _pairs(self._flats)
        self._linked = _pairs(_groups(seen, lambda i: property_of[i] or ("alone", i)))
        self.wrong = sorted(self._linked - self._true)
        self.missed = sorted(self._true - self._linked)

    def score(self) -> Score:
        score = Score(
            true_pairs=Counter(map(self.kind, self._true)),
            found_pairs=Counter(map(self.kind, self._true & self._linked)),
            wrong_pairs=Counter(map(self.kind, self.wrong)),
        )
        unclaimed = Counter(self._relisted)
        for kind, listing_ids in self._returns():
            score.returns[kind] += 1
            if found := [i for i in listing_ids if unclaimed[i]]:
                score.found_returns[kind] += 1
                unclaimed[found[0]] -= 1
        score.wrong_returns.update(map(self._why_no_return, unclaimed.elements()))
        return score

    def kind(self, pair: Pair) -> str:
        one, other = sorted((self._seen[i][0] for i in pair), key=lambda posting: posting.id)
        if one.flat.id != other.flat.id:
            return _kind_of_mistake(one, other)
        case = other.case if other.origin == one.id else "indirect: through a third advert"
        return f"new-build {case.partition(':')[0]}" if one.flat.development else case

    def _returns(self) -> Iterator[tuple[str, list[int]]]:
        """Each time that a property was back after all of its adverts had gone.

        With the adverts that one sweep found, any one of which may carry the change.
        """
        for listing_ids in self._flats:
            for together in _groups(listing_ids, lambda i: self._seen[i][1]):
                day = self._seen[together[0]][1]
                ends = [self._seen[i][0].removed for i in listing_ids if self._seen[i][1] < day]
                if ends and max(ends) <= day:
                    gap = min(self._seen[i][0].posted for i in together) - max(ends)
                    when = "at once" if gap < 1 else "within a week" if gap < 7 else "after weeks"
                    yield f"back {when}", together

    def _why_no_return(self, listing_id: int) -> str:
        posting, day = self._seen[listing_id]
        if any(p.flat.id == posting.flat.id and first < day for p, first in self._seen.values()):
            return "another of its adverts was up, or was relisted too"
        return "never advertised before"


def _kind_of_mistake(one: Posting, other: Posting) -> str:
    a, b = one.flat, other.flat
    if a.building != b.building:
        return f"unrelated flats of {'one seller' if one.seller is other.seller else 'two sellers'}"
    if a.deal != b.deal:
        return "one flat for sale and for rent"
    numbers = "numbered" if a.unit else "unnumbered"
    if a.floor == b.floor:
        return f"new-build units, {numbers}, on one floor"
    stated = "stated" if one.states_floor and other.states_floor else "unstated"
    return f"new-build units, {numbers}, on two floors, {stated}"


def _groups(listing_ids: Iterable[int], key: Callable[[int], Hashable]) -> list[list[int]]:
    groups = defaultdict(list)
    for listing_id in sorted(listing_ids):
        groups[key(listing_id)].append(listing_id)
    return list(groups.values())


def _pairs(groups: Iterable[list[int]]) -> set[Pair]:
    return {pair for group in groups for pair in combinations(group, 2)}
