"""Cuts stencils, leaving a hole only where the reader is shown not to mind other content."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from listings.readers.noise import Noise
from listings.readers.page import Page
from listings.readers.stencils.candidates import candidates
from listings.readers.stencils.holes import KINDS, Hole
from listings.readers.stencils.stencil import Stencil

# None is doubt.
Hasher = Callable[[Page], str | None]

# At about six characters each, in a table of millions of pages.
_MOST_HOLES = 300
_MOST_TRIALS = 16


class Cutter:
    """For one site. It remembers the places that were read, so most pages need one trial."""

    def __init__(self) -> None:
        self._read_places: set[str] = set()

    def cut(self, trial: "Trial", noise: Noise, context: str) -> Stencil | None:
        known = len(self._read_places)
        holes = self._unread(trial, candidates(trial.page, noise, self._read_places))
        if len(self._read_places) > known:
            # A box that is read may hold counters, or a smaller box, that are not.
            holes = self._unread(trial, candidates(trial.page, noise, self._read_places))
        is_useful = 0 < len(holes) <= _MOST_HOLES
        return Stencil.cut(trial.page.text, holes, context) if is_useful else None

    def _unread(self, trial: "Trial", found: list[Hole]) -> list[Hole]:
        """Halves what fails. Each trial includes all that passed, so the result passed as one."""
        by_place: dict[str, list[Hole]] = defaultdict(list)
        for hole in sorted(found, key=lambda hole: list(KINDS).index(hole.kind)):
            by_place[hole.place].append(hole)
        passed: list[Hole] = []
        waiting = [list(by_place)] if found else []
        for _ in range(_MOST_TRIALS):
            if not waiting:
                break
            places = waiting.pop()
            holes = sorted([*passed, *(hole for place in places for hole in by_place[place])])
            if trial.passes(holes):
                passed = holes
            elif len(places) == 1:
                self._read_places.update(places)
            else:
                waiting += places[len(places) // 2 :], places[: len(places) // 2]
        return passed


class Trial:
    """Fills a page's holes with other content, and compares the reader's fingerprints."""

    def __init__(
        self, page: Page, quick: Hasher, full: Hasher, quick_hash: str | None, full_hash: str
    ) -> None:
        self.page, self._quick, self._full = page, quick, full
        self._quick_hash, self._full_hash = quick_hash, full_hash

    def passes(self, holes: Sequence[Hole]) -> bool:
        other = self._refilled(holes)
        if self._quick_hash:
            if self._quick(other) == self._quick_hash:
                return True
            # Two readings may agree by chance. For whole parts, the reader's rule must say so.
            parts = [hole for hole in holes if KINDS[hole.kind].is_part]
            if parts and self._quick(self._refilled(parts)) != self._quick_hash:
                return False
        return self._full(other) == self._full_hash

    def _refilled(self, holes: Sequence[Hole]) -> Page:
        text, position = self.page.text, 0
        pieces: list[str] = []
        for hole in holes:
            pieces += (
                text[position : hole.start],
                KINDS[hole.kind].other(text[hole.start : hole.end]),
            )
            position = hole.end
        return Page(self.page.url, "".join(pieces) + text[position:])
