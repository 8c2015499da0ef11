"""Whether two texts say the same, from how alike a model finds their passages."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from listings.rules.sentences import figures, is_short, sentences, words

# For each passage of one text, how alike it is to each of the other's.
Likeness = Sequence[Sequence[float]]
# Passages of the old text, and those that stand in their place.
Exchange = tuple[list[str], list[str]]

_SAME_STATEMENT = 0.6
_LIGHTLY_EDITED = 0.6
_MISSPELT = 0.8
# A model scores "with a lift" and "without a lift" as nearly the same.
_DENIALS = frozenset(
    words(
        "no not without never non kein keine keinen keiner nicht ohne без не няма"
        " sans pas sin senza geen niet zonder 無 不"
    )
)
_NEGATING = ("un", "in", "non", "не", "без")


def differ_in_fact(old: str, new: str) -> bool:
    """What no model is asked about: a figure or a denial came, went or changed."""
    ours, theirs = words(old), words(new)
    return (
        figures(old) != figures(new)
        or _denials(ours) != _denials(theirs)
        or _negates(set(ours), set(theirs))
        or _negates(set(theirs), set(ours))
    )


def exchanges(old: str, new: str) -> list[Exchange]:
    """Only what changed, since to a model the words that stayed would outweigh it."""
    before, after = ({tuple(words(s)): s for s in sentences(text)} for text in (old, new))
    gone = {key: sentence for key, sentence in before.items() if key not in after}
    come = {key: sentence for key, sentence in after.items() if key not in before}
    found: list[Exchange] = []
    for ours in list(gone):
        for theirs in come:
            diff = SequenceMatcher(None, ours, theirs)
            if diff.ratio() >= _LIGHTLY_EDITED:
                del gone[ours], come[theirs]
                found += _exchanged_words(ours, theirs, diff)
                break
    return [*found, ([*gone.values()], [*come.values()])] if gone or come else found


def says_the_same(likeness: Likeness) -> bool:
    """Nothing was added, and nothing left out."""
    return all(best >= _SAME_STATEMENT for side in _best_matches(likeness) for best in side)


def overall(likeness: Likeness) -> float:
    """For the shorter text, which may be an excerpt of the other."""
    shorter = min(_best_matches(likeness), key=len)
    return sum(shorter) / len(shorter)


def _exchanged_words(
    ours: Sequence[str], theirs: Sequence[str], diff: SequenceMatcher[str]
) -> Iterator[Exchange]:
    for _, start, end, their_start, their_end in diff.get_opcodes():
        old, new = ours[start:end], theirs[their_start:their_end]
        differing = [word for word in (*old, *new) if (word in ours) != (word in theirs)]
        is_telling = differing and ((old and new) or not all(map(is_short, differing)))
        if is_telling and not _is_respelling("".join(old), "".join(new)):
            yield [" ".join(old)] if old else [], [" ".join(new)] if new else []


def _is_respelling(old: str, new: str) -> bool:
    return abs(len(old) - len(new)) < 2 and SequenceMatcher(None, old, new).ratio() >= _MISSPELT


def _best_matches(likeness: Likeness) -> tuple[list[float], list[float]]:
    return [max(row) for row in likeness], [max(column) for column in zip(*likeness, strict=True)]


def _denials(text: Sequence[str]) -> int:
    return sum(word in _DENIALS for word in text)


def _negates(one: set[str], other: set[str]) -> bool:
    """As "unfurnished" does "furnished"."""
    negated = {prefix + word for word in other - one for prefix in _NEGATING if not is_short(word)}
    return not negated.isdisjoint(one - other)
