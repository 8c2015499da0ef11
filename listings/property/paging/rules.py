"""What result pages say of the list: where it ends, and which of its adverts are news."""

from collections import deque
from collections.abc import Sequence
from enum import Enum, auto
from itertools import dropwhile

from listings.items import Entry

# However often the first pages are due, a baseline gets this much further in between.
FEWEST_PAGES_BETWEEN_CHECKS = 10
# As `reached`: the baseline was given up before its first page.
NO_PAGE = -1
# More unknown adverts than this in the same places, page after page, are no paid slots.
_MOST_PAID_SLOTS = 3
_SHARE_OF_A_REPEAT = 0.8
# The site's total may count adverts that it folds together or that just went.
_SHARE_OF_TOTAL_EXPECTED = 0.8


def sweep_window(checkpoint: int, pages: int, overlap: int) -> range:
    """1-50 at first, then 45-95, 90-140 and so on."""
    if checkpoint == 0 or pages == 0:
        return range(1, pages + 1)
    start = max(1, checkpoint - overlap)
    # An overlap as wide as the window must not keep the sweep in one place.
    return range(start, max(start + pages, checkpoint + 1) + 1)


class FamiliarPages:
    """Counts the pages in a row that held nothing new.

    Known adverts prove nothing, so pinned and bumped ones cannot end the search early. Paid cards
    that rotate cannot prolong it: those the site marks are ignored, and so is an unmarked slot
    that shows another unknown advert on every page.
    """

    def __init__(self, pages: int, unfinished: int = 0) -> None:
        """The first `unfinished` pages are known only through a check that was cut short."""
        self._needed, self._uncounted = pages, unfinished
        # One page cannot show that a slot rotates.
        self._recent: deque[frozenset[int]] = deque(maxlen=max(pages, 3))
        self._smallest_page = _MOST_PAID_SLOTS * 2 + 1

    def see(self, entries: Sequence[Entry]) -> None:
        if self._uncounted:
            self._uncounted -= 1
            return
        organic = [entry for entry in entries if not entry.promoted]
        self._recent.append(frozenset(i for i, entry in enumerate(organic) if entry.is_new))
        self._smallest_page = min(self._smallest_page, len(organic))

    @property
    def are_enough(self) -> bool:
        recent = list(self._recent)
        if len(recent) < self._needed:
            return False
        slots: frozenset[int] = frozenset()
        if len(recent) == self._recent.maxlen:
            slots = frozenset.intersection(*recent)
        if len(slots) * 2 >= self._smallest_page:
            slots = frozenset()
        return all(new <= slots for new in recent[len(recent) - self._needed :])


def slotted_in(entries: Sequence[Entry]) -> int:
    """The new adverts below a known one. The others may be part of a burst at the top."""
    are_new = [entry.is_new for entry in entries if not entry.promoted]
    return sum(dropwhile(bool, are_new))


def is_cut_off(room: int, total: int | None, cap: int | None, cut_before_at: int | None) -> bool:
    """Whether a list that ended after `room` places has more than it showed."""
    if cap:
        return total > cap if total else room >= cap
    share = 1 if room == cut_before_at else _SHARE_OF_TOTAL_EXPECTED
    return bool(total and room < total * share)


def count_unseen(slots: int, distinct: int, total: int | None, unseen_before: int | None) -> int:
    """After a pass. An advert that slips between two pages makes room for another to show twice.

    `unseen_before` is None for the baseline, and `total` for a list that is cut off.
    """
    missed = slots - distinct if total is None else max(total - distinct, 0)
    if unseen_before is None:
        return missed
    return unseen_before if missed and slots > distinct else 0


def repeats(entries: Sequence[Entry], earlier: Sequence[Entry]) -> bool:
    """Whether a page is an earlier one served again, as many sites do past their last page."""
    these, those = ([e.listing_id for e in page if not e.promoted] for page in (entries, earlier))
    if not these or len(these) != len(those):
        return False
    in_place = sum(one == other for one, other in zip(these, those, strict=True))
    return set(these) == set(those) or in_place >= _SHARE_OF_A_REPEAT * len(these)


class Baseline(Enum):
    """Which of a page's unknown adverts stand where the search has not been read before."""

    NONE = auto()
    ALL = auto()
    # Those below the last known one, which removals have pulled up from pages not yet read.
    TAIL = auto()
    # The same, far from the top, where a page without a known one is all pulled up.
    DEEP_TAIL = auto()

    @classmethod
    def of_page(
        cls, number: int, *, done: bool, reached: int, newest_first: bool, is_resumed: bool = False
    ) -> "Baseline":
        """A baseline that is done keeps `reached` only if more pages may lie beyond it.

        `is_resumed`: the pass did not start at the top.
        """
        if done and not (reached and reached < number):
            return cls.NONE
        if newest_first and number <= reached:
            return cls.DEEP_TAIL if is_resumed else cls.TAIL
        return cls.ALL

    def starts_at(self, known: Sequence[bool]) -> int:
        """The first position on the page from which unknown adverts belong to the baseline."""
        if self is Baseline.ALL:
            return 0
        if self is not Baseline.NONE and any(known):
            return len(known) - known[::-1].index(True)
        return 0 if self is Baseline.DEEP_TAIL else len(known)
