"""What went wrong in a spider's run, for its log and its record."""

import logging
from collections import Counter

from listings.items import RunStatus
from listings.masking import masked
from listings.phrases import printable
from listings.troubles import Cause, Evidence, Failure, Part

logger = logging.getLogger("listings.addon")

_WARNINGS_OF_A_KIND = 5
_PAGES_OF_A_TROUBLE = 3
_REFUSALS = (401, 403, 429)


class Problems:
    def __init__(self) -> None:
        self._failures: Counter[str] = Counter()
        self._warnings: Counter[str] = Counter()
        self._remarks: set[str] = set()
        self._is_refused = False
        self._failed_pages = 0

    @property
    def has_failures(self) -> bool:
        return bool(self._failures)

    @property
    def message(self) -> str | None:
        counts = (self._failures + self._warnings).items()
        found = (kind if count == 1 else f"{kind} ({count:,} times)" for kind, count in counts)
        return masked("; ".join(found)) or None

    def fail(self, kind: str) -> None:
        """Scrapy has logged it already."""
        self._failures[kind] += 1

    def fail_with_status(self, status: int) -> None:
        self._is_refused |= status in _REFUSALS
        self.fail_page(f"a page answered {status}")

    def fail_page(self, kind: str) -> None:
        self._failed_pages += 1
        self.fail(kind)

    def warn(self, kind: str, message: str) -> None:
        self._warnings[kind] += 1
        count = self._warnings[kind]
        ending = " More of these are logged at DEBUG." * (count == _WARNINGS_OF_A_KIND)
        level = logging.WARNING if count <= _WARNINGS_OF_A_KIND else logging.DEBUG
        logger.log(level, "%s%s", masked(printable(message)), ending)

    def remark(self, message: str) -> None:
        if message not in self._remarks:
            self._remarks.add(message)
            logger.info("%s", message)

    def evidence(self, *, found_any: bool) -> Evidence:
        """A few pages that fail in a crawl that otherwise works are those pages' own trouble."""
        are_all_pages = self._failed_pages == self._failures.total()
        if not self._failures or (
            found_any and are_all_pages and self._failed_pages < _PAGES_OF_A_TROUBLE
        ):
            return Evidence(working={Part.SEARCH, Part.JOB})
        cause = Cause.REFUSED if self._is_refused else Cause.SPIDER
        failure = Failure(Part.JOB if found_any else Part.SEARCH, cause, self.message or "")
        return Evidence([failure], {Part.SEARCH} if found_any else set())

    def status(self, *, found_any: bool) -> RunStatus:
        if not self._failures:
            return RunStatus.FINISHED
        if found_any:
            return RunStatus.PARTIAL
        return RunStatus.BLOCKED if self._is_refused else RunStatus.FAILED
