"""One run of one spider for one source: its counts, its problems and its way to the pipeline."""

import asyncio
import logging
import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime

from scrapy.crawler import Crawler

from listings.config import Config
from listings.crawl.download import Problem, download
from listings.crawl.wording import describe_finding, describe_tally
from listings.feeds.records import listing_records
from listings.items import RunStatus, Snapshot, Tally
from listings.middlewares.skip_unchanged import Unchanged, Visit
from listings.pipelines.page import Context, Outcome, PageItem, PageRecord
from listings.readers.page import Page
from listings.sources import Source
from listings.store import runs
from listings.urls import site_of

logger = logging.getLogger(__name__)

_SECONDS_BETWEEN_PROGRESS = 10
# So many failures in a row are the site's state, not one page's.
_BLOCKS_TO_STOP = 3
_FAILURES_TO_STOP = 6


@dataclass(frozen=True)
class Fetched:
    # None when it was skipped as unchanged.
    page: Page | None
    snapshot: Snapshot
    redirected: bool = False


class Job:
    def __init__(
        self,
        name: str,
        source: Source,
        reader_tag: str,
        *,
        config: Config,
        crawler: Crawler,
        force: bool,
        emit: Callable[[object], None],
    ) -> None:
        self.name, self.source, self.reader_tag = name, source, reader_tag
        self.config, self.crawler, self.force = config, crawler, force
        self.site = site_of(source.url)
        self.tally = Tally()
        self.started_at = datetime.now(UTC)
        self.run_id = runs.start(name, source.id, self.site, self.started_at)
        # No more requests are to be made.
        self.stopped = False
        self._emit = emit
        self._problems: list[Problem] = []
        self._warnings: list[str] = []
        self._failures_in_a_row = 0
        self._created: set[int] = set()
        self._updated: set[int] = set()
        self._last_progress = time.monotonic()

    def __str__(self) -> str:
        return f"{self.source.id} {self.name}"

    async def fetch(
        self, url: str, key: str, fingerprint: Callable[[Page], object], *, force: bool = False
    ) -> Fetched:
        """Raises NotFound or Problem."""
        visit = Visit(
            key=key, reader=self.reader_tag, fingerprint=fingerprint, force=force or self.force
        )
        try:
            response = await download(self.crawler, url, {"visit": visit, "tally": self.tally})
        except Unchanged as skipped:
            return Fetched(None, skipped.snapshot)
        assert visit.snapshot
        return Fetched(visit.page, visit.snapshot, bool(response.meta.get("redirect_urls")))

    async def commit(self, record: PageRecord) -> Outcome:
        """Send a page through the pipeline, and then what it changed to the feeds."""
        context = Context(
            run_id=self.run_id,
            source=self.source.id,
            site=self.site,
            reader=self.reader_tag,
            now=datetime.now(UTC),
            similarity_threshold=self.config.similarity_threshold,
        )
        item = PageItem(record, context, asyncio.get_running_loop().create_future())
        self._emit(item)
        outcome = await item.committed
        for listing in listing_records(outcome.touched):
            self._emit({"type": "listing", **listing})
        self._count(outcome)
        self._log(outcome)
        return outcome

    def note_page(self, number: int) -> None:
        self.tally.last_page_scraped = number
        runs.save_tally(self.run_id, self.tally)

    def note_answer(self) -> None:
        """The site gave an answer that made sense."""
        self._failures_in_a_row = 0

    def note_problem(self, problem: Problem) -> None:
        logger.warning("%s: %s", self, problem)
        self._problems.append(Problem(problem.message, problem.blocked))
        self._failures_in_a_row += 1
        limit = _BLOCKS_TO_STOP if problem.blocked else _FAILURES_TO_STOP
        self.stopped |= problem.final or self._failures_in_a_row >= limit

    def warn(self, message: str) -> None:
        """Something that the user should know, though the run is sound."""
        if message not in self._warnings:
            logger.warning("%s: %s", self, message)
            self._warnings.append(message)

    def finish(self, status: RunStatus | None = None, reason: str | None = None) -> RunStatus:
        """Record the end. Without a status, it follows from the problems that were met."""
        status = status or self._status()
        problems = [problem.message for problem in self._problems]
        others = f" (and {len(problems) - 1} more)" if len(problems) > 1 else ""
        notes = (reason, problems[0] + others if problems else None, *self._warnings)
        message = "; ".join(filter(None, notes)) or None
        level = logging.WARNING if status.is_failure else logging.INFO
        logger.log(level, "%s %s: %s", self, status, reason or describe_tally(self.tally))
        runs.finish(self.run_id, self.tally, status, message, datetime.now(UTC))
        return status

    def _status(self) -> RunStatus:
        if any(problem.blocked for problem in self._problems):
            return RunStatus.BLOCKED
        if not self._problems:
            return RunStatus.FINISHED
        tally = self.tally
        did_something = tally.processed_pages or tally.unchanged_pages or tally.listings_checked
        return RunStatus.PARTIAL if did_something else RunStatus.FAILED

    def _count(self, outcome: Outcome) -> None:
        self._created.update(outcome.created)
        self._updated.update(i for i in outcome.updated if i not in self._created)
        self.tally.new_listings = len(self._created)
        self.tally.updated_listings = len(self._updated)
        self.tally.listings_marked_inactive += len(outcome.removed)
        runs.save_tally(self.run_id, self.tally)

    def _log(self, outcome: Outcome) -> None:
        for finding, title, url in outcome.news:
            if not finding.baseline:
                logger.info("%s: %s %s", self.source.id, describe_finding(finding, title), url)
        if time.monotonic() - self._last_progress >= _SECONDS_BETWEEN_PROGRESS:
            self._last_progress = time.monotonic()
            page = self.tally.last_page_scraped
            place = f" (result page {page})" if page else ""
            logger.info("%s so far%s: %s", self, place, describe_tally(self.tally))
