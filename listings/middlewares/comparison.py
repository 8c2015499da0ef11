"""Whether a page with other bytes still says the same, found as cheaply as possible."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

from listings.items import Snapshot
from listings.readers.noise import Noise
from listings.readers.page import Page
from listings.readers.stencils.stencil import Stencil
from listings.rules.fingerprint import digest
from listings.rules.limits import PastLimit

if TYPE_CHECKING:
    from listings.readers.stencils.cutter import Cutter

logger = logging.getLogger(__name__)

# Noise that no stencil covers makes every new one a waste, so then few are cut.
_MISSES_BETWEEN_CUTS = 8


@dataclass(frozen=True)
class Fingerprints:
    """A reader's ways of reducing one site's pages to what it reads. None means: in doubt."""

    full: Callable[[Page], object]
    quick: Callable[[Page], object] = lambda page: None
    noise: Callable[[Page], Noise | None] = lambda page: None
    # What decides a reading besides the page, such as what was learned about the site.
    context: Callable[[], str] = lambda: ""

    def compare(self, page: Page, new: Snapshot, stored: Snapshot | None) -> tuple[Snapshot, bool]:
        """`new` with its hashes, and whether the page is unchanged."""
        old = _Shortcuts.parse(stored.quick_hash if stored else None)
        if stored and old.stencil and old.stencil.fits(page.text, self._context_of(page)):
            # The stored body's hash stays true, and an equal snapshot need not be written.
            kept = str(replace(old, misses=0))
            return replace(new, body_hash=stored.body_hash, quick_hash=kept, hash=stored.hash), True
        quick = _hash_of(self.quick, page)
        if stored and quick and quick == old.quick:
            full, is_unchanged = stored.hash, True
        else:
            full = _hash_of(self.full, page)
            is_unchanged = bool(stored and full and full == stored.hash)
        misses = old.misses + 1 if is_unchanged else 0
        is_due = misses <= 2 or misses % _MISSES_BETWEEN_CUTS == 0
        stencil = self._cut(page, quick, full) if is_due else old.stencil
        shortcuts = str(_Shortcuts(quick, stencil, misses))
        return replace(new, quick_hash=shortcuts or None, hash=full), is_unchanged

    def _context_of(self, page: Page) -> str:
        return f"{page.url} {self.context()}"

    def _cut(self, page: Page, quick: str | None, full: str | None) -> Stencil | None:
        from listings.readers.stencils.cutter import Trial

        try:
            if not full or not (noise := self.noise(page)):
                return None
            hashers = partial(_hash_of, self.quick), partial(_hash_of, self.full)
            trial = Trial(page, *hashers, quick, full)
            return self._cutter.cut(trial, noise, self._context_of(page))
        except Exception:
            logger.debug("No stencil for %s", page.url, exc_info=True)
            return None

    @cached_property
    def _cutter(self) -> "Cutter":
        # It needs the readers' rules, which a run that skips every page never loads.
        from listings.readers.stencils.cutter import Cutter

        return Cutter()


@dataclass(frozen=True, slots=True)
class _Shortcuts:
    """What `Snapshot.quick_hash` holds, as words."""

    quick: str | None = None
    stencil: Stencil | None = None
    # The visits in a row on which the page was unchanged and the stencil did not show that.
    misses: int = 0

    @classmethod
    def parse(cls, text: str | None) -> "_Shortcuts":
        quick, misses, steps, hashed = [*(text or "").split(" "), "", "", ""][:4]
        return cls(quick or None, Stencil(steps, hashed) if hashed else None, int(misses or 0))

    def __str__(self) -> str:
        stencil = f"{self.stencil.steps} {self.stencil.digest}" if self.stencil else ""
        return f"{self.quick or ''} {self.misses or ''} {stencil}".rstrip()


def _hash_of(fingerprint: Callable[[Page], object], page: Page) -> str | None:
    try:
        content = fingerprint(page)
        return None if content is None else digest(content)
    except PastLimit:
        raise
    except Exception:
        # The page is then read, and a reader that fails there too is reported there.
        logger.debug("No fingerprint for %s", page.url, exc_info=True)
        return None
