"""The adverts that the index holds under one advert's keys."""

from collections import Counter
from collections.abc import Mapping, Sequence

from listings.rules.linking.conflicts import places_conflict, sizes_conflict, units_conflict
from listings.rules.linking.evidence import Shared, size_clues
from listings.rules.linking.keys import MOST_HOLDERS, Keys
from listings.rules.linking.traits import Size, Traits

_MOST_CANDIDATES = 10
_MOST_SIBLINGS = 3
_SHARE_OF_A_TEMPLATE = 0.5
_FEWEST_TEMPLATE_SENTENCES = 2


class Crowd:
    """A photo or sentence that an advert of another property has too proves nothing."""

    def __init__(
        self,
        traits: Traits,
        keys: Keys,
        holders: Mapping[int, Sequence[int]],
        sizes: Mapping[int, Size],
    ) -> None:
        self._traits, self._keys, self._sizes = traits, keys, sizes
        self._holders = {key: [i for i in ids if i != traits.id] for key, ids in holders.items()}
        self._strangers = {i for i, size in sizes.items() if sizes_conflict(traits.size, size)}
        self._lookalikes = self._holding_its_content()
        # Other units of its building, advertised from one template.
        self.siblings: list[Traits] = []

    def worth_loading(self) -> list[int]:
        """The likeliest adverts of this property, and of its building."""
        promise: Counter[int] = Counter()
        for key, ids in self._holders.items():
            is_rare = key in self._keys.content and len(ids) < MOST_HOLDERS - 1
            for other_id in ids:
                promise[other_id] += 3 if is_rare else key not in self._keys.content

        def rank(other_id: int) -> tuple[float, int]:
            fit = size_clues(self._traits.size, self._sizes[other_id])
            return promise[other_id] + sum(clue.weight for clue in fit), other_id

        possible = [i for i in promise if promise[i] and i not in self._strangers]
        strange = [i for i in self._lookalikes if i in self._strangers]
        return [*sorted(possible, key=rank)[-_MOST_CANDIDATES:], *strange[:_MOST_SIBLINGS]]

    def meet(self, others: Sequence[Traits]) -> None:
        for other in others:
            is_elsewhere = places_conflict(self._traits, other)
            if is_elsewhere or units_conflict(self._traits, other):
                self._strangers.add(other.id)
                if other.id in self._lookalikes and not is_elsewhere:
                    self.siblings.append(other)

    def shared_with(self, other: Traits) -> Shared:
        keys = self._keys
        own = {key for key in keys.content if self._is_own(key)}
        both = {key for key in own if other.id in self._holders.get(key, ())}
        return Shared(
            photos=len(both & keys.photos),
            reference=bool(both & keys.references),
            sentences={s for key, s in keys.sentences.items() if key in both},
            boilerplate={s for key, s in keys.sentences.items() if key not in own},
        )

    def _is_own(self, key: int) -> bool:
        ids = self._holders.get(key, ())
        return len(ids) < MOST_HOLDERS - 1 and self._strangers.isdisjoint(ids)

    def _holding_its_content(self) -> list[int]:
        """Those with half of its sentences or of its photos, the closest first."""
        found: dict[int, float] = {}
        for keys in (self._keys.sentences.keys(), self._keys.photos):
            counts = Counter(i for key in keys for i in self._holders.get(key, ()))
            least = max(_FEWEST_TEMPLATE_SENTENCES, _SHARE_OF_A_TEMPLATE * len(keys))
            for other_id, count in counts.items():
                if count >= least:
                    found[other_id] = found.get(other_id, 0) + count / len(keys)
        return sorted(found, key=found.__getitem__, reverse=True)
