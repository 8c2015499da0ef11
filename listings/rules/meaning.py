"""Whether two texts say the same, from how alike a model finds their sentences."""

from collections.abc import Sequence

from listings.rules.sentences import figures, words

# For each sentence of one text, how alike it is to each of the other's.
Likeness = Sequence[Sequence[float]]

_SAME_STATEMENT = 0.6
# A model scores "with a lift" and "without a lift" as nearly the same.
_DENIALS = frozenset(
    words(
        "no not without never non kein keine keinen keiner nicht ohne без не няма"
        " sans pas sin senza geen niet zonder 無 不"
    )
)


def differ_in_fact(old: str, new: str) -> bool:
    """What no model is asked about: a figure or a denial came, went or changed."""
    return figures(old) != figures(new) or _denials(old) != _denials(new)


def says_the_same(likeness: Likeness) -> bool:
    """Nothing was added, and nothing left out."""
    return all(best >= _SAME_STATEMENT for side in _best_matches(likeness) for best in side)


def overall(likeness: Likeness) -> float:
    """For the shorter text, which may be an excerpt of the other."""
    shorter = min(_best_matches(likeness), key=len)
    return sum(shorter) / len(shorter)


def _best_matches(likeness: Likeness) -> tuple[list[float], list[float]]:
    return [max(row) for row in likeness], [max(column) for column in zip(*likeness, strict=True)]


def _denials(text: str) -> int:
    return sum(word in _DENIALS for word in words(text))
