"""How many results a page says that its search has, as in "1-20 of 133 flats"."""

import re
from collections.abc import Sequence

from listings.html.markup import lineage
from listings.html.notices import RESULTS
from listings.property.readers.automatic.card_bounds import ResultCard
from listings.property.readers.automatic.document import Document
from listings.words import Words

_PIECES_ABOVE = 120
_LONGEST_LINE = 120
# A count in one of these belongs to another search.
_LEADS_ELSEWHERE = frozenset({"a", "button", "label", "option"})
_NUMBER = r"(\d{1,3}(?:[.,' ]\d{3})+|\d+)"
_COUNT = Words(
    rf"(?:(?:showing|found|we found|es wurden) )?(?:\d+ ?(?:-|–|to|bis) ?\d+ )?"
    rf"(?:(?:\d+ )?(?:of|von|de|sur|di|van|z|от) )?{_NUMBER} (?:{RESULTS})\b"
)


def result_count(document: Document, cards: Sequence[ResultCard], shown: int) -> int | None:
    """None unless the text above the cards gives one such count, and no other."""
    outline = document.outline
    first = outline.span(*cards[0].elements).start if cards else 0
    counts = {
        int(re.sub(r"\D", "", found[1]))
        for line in outline.lines(range(max(first - _PIECES_ABOVE, 0), first))
        if line.has_digit and len(line.folded) <= _LONGEST_LINE
        if (found := _COUNT.match(line.folded)) and "per page" not in line.folded.lower()
        if _LEADS_ELSEWHERE.isdisjoint(element.tag for element in lineage(line.owner, 4))
    }
    return counts.pop() if len(counts) == 1 and min(counts) >= shown else None
