"""How much of a text stayed the same."""

import re

from cydifflib import SequenceMatcher

# Chinese and Japanese have no spaces, so each of their characters counts as a word.
_UNSPACED = r"\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\s{_UNSPACED}]+")
# difflib is quadratic or worse. Past this many differing words, the rest count as different.
_MOST_WORDS = 3000


def similarity(old: str | None, new: str | None) -> float:
    """difflib's ratio over words, from 0 to 1. Text that appears or vanishes scores 0."""
    before, after = _WORD.findall(old or ""), _WORD.findall(new or "")
    total = len(before) + len(after)
    if not total:
        return 1.0
    head = _common_length(before, after)
    before, after = before[head:], after[head:]
    tail = _common_length(before[::-1], after[::-1])
    before, after = before[: len(before) - tail], after[: len(after) - tail]
    # autojunk would discard the common words of a long text, and score a tiny edit as a rewrite.
    matcher = SequenceMatcher(None, before[:_MOST_WORDS], after[:_MOST_WORDS], autojunk=False)
    middle: int = sum(block.size for block in matcher.get_matching_blocks())
    return 2 * (head + middle + tail) / total


def _common_length(one: list[str], other: list[str]) -> int:
    differences = (i for i, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differences, min(len(one), len(other)))
