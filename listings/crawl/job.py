"""One run of one spider for one source: its counts, its problems and its way to the pipeline."""

import asyncio
import logging
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

from scrapy.crawler import Crawler
from scrapy.http import TextResponse

from listings.alert_rules import AlertRule
from listings.alerts.health_alerts import note_health
from listings.alerts.outbox import Outbox
from listings.config import Config
from listings.crawl.download import Problem, download
from listings.crawl.evidence import save_page
from listings.crawl.plan import Target
from listings.crawl.wording import describe_finding, describe_tally
from listings.feeds.records import event_records, listing_records
from listings.items import RunStatus, Snapshot, Tally
from listings.middlewares.skip_unchanged import Fingerprints, Unchanged, Visit
from listings.pipelines.page import Context, Outcome, PageItem, PageRecord
from listings.readers.page import Page
from listings.store import runs
from listings.store.database import transaction
from listings.urls import site_of, url_key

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
    # A redirect led to another address than the one asked for.
    moved: bool = False


@dataclass(frozen=True)
class Crawl:
    """What the jobs of one spider share."""

    name: str
    config: Config
    crawler: Crawler
    force: bool
    alert_rules: Sequence[AlertRule]
    # On their way to the pipeline.
    items: asyncio.Queue[object] = field(default_factory=asyncio.Queue)
    claimed_pages: set[str] = field(default_factory=set)


class Job:
    def __init__(self, crawl: Crawl, target: Target) -> None:
        self.name, self.config, self.force = crawl.name, crawl.config, crawl.force
        self.target, self.source, self.reader_tag = target, target.source, target.reader_tag
        self._crawl = crawl
        self.site = site_of(self.source.url)
        self.tally = Tally()
        self.started_at = datetime.now(UTC)
        self.run_id = runs.start(self.name, self.source.id, self.site, self.started_at)
        # No more requests are to be made.
        self.stopped = False
        self._emit = crawl.items.put_nowait
        self._problems: list[Problem] = []
        self._warnings: list[str] = []
        self._failures_in_a_row = 0
        self._was_answered = False
        self._has_saved_page = False
        self._created: set[int] = set()
        self._updated: set[int] = set()
        self._last_progress = time.monotonic()

    def __str__(self) -> str:
        return f"{self.source.id} {self.name}"

    async def fetch(self, url: str, key: str, fingerprints: Fingerprints) -> Fetched:
        """Raises NotFound or Problem."""
        visit = Visit(key=key, reader=self.reader_tag, fingerprints=fingerprints, force=self.force)
        try:
            response = await self._download(url, visit=visit)
        except Unchanged as skipped:
            return Fetched(None, skipped.snapshot)
        assert visit.snapshot
        return Fetched(visit.page, visit.snapshot, url_key(response.url) != url_key(url))

    async def fetch_anew(self, url: str) -> Page:
        """A page that is only looked at, so that no hash is compared or kept."""
        response = await self._download(url)
        return Page(response.url, response.text)

    def claim(self, key: str) -> bool:
        """False if another source's job in this crawl has already taken the page."""
        is_free = key not in self._crawl.claimed_pages
        self._crawl.claimed_pages.add(key)
        return is_free

    async def commit(self, record: PageRecord) -> Outcome:
        """Send a page through the pipeline, and then what it changed to the feeds."""
        context = Context(
            run_id=self.run_id,
            source=self.source.id,
            site=self.site,
            reader=self.reader_tag,
            now=datetime.now(UTC),
            config=self.config,
            alert_rules=self._crawl.alert_rules,
        )
        item = PageItem(record, context, asyncio.get_running_loop().create_future())
        self._emit(item)
        outcome = await item.committed
        for listing in listing_records(outcome.touched):
            self._emit({"type": "listing", **listing})
        for event in event_records(outcome.touched_events):
            self._emit({"type": "event", **event})
        self._count(outcome)
        self._log(outcome)
        return outcome

    def note_page(self, number: int) -> None:
        self.tally.last_page_scraped = number
        runs.save_tally(self.run_id, self.tally)

    def note_answer(self) -> None:
        """The site gave an answer that made sense."""
        self._was_answered = True
        self._failures_in_a_row = 0

    def note_problem(self, problem: Problem) -> None:
        self._record(problem)
        self._failures_in_a_row += 1
        limit = _BLOCKS_TO_STOP if problem.blocked else _FAILURES_TO_STOP
        self.stopped |= problem.final or self._failures_in_a_row >= limit

    def note_bad_reading(self, problem: Problem) -> None:
        """The site answered and we fell short, so the crawl goes on."""
        self._record(problem)
        self._was_answered = True

    def warn(self, message: str) -> None:
        """Something that the user should know, though the run is sound."""
        if message not in self._warnings:
            logger.warning("%s: %s", self, message)
            self._warnings.append(message)

    def finish(self, status: RunStatus | None = None, reason: str | None = None) -> RunStatus:
        """Record the end. Without a status, it follows from the problems that were met."""
        is_cut_short = status in (RunStatus.SKIPPED, RunStatus.PARTIAL)
        status = status or self._status()
        problems = [problem.message for problem in self._problems]
        others = f" (and {len(problems) - 1} more)" if len(problems) > 1 else ""
        notes = (reason, problems[0] + others if problems else None, *self._warnings)
        message = "; ".join(filter(None, notes)) or None
        level = logging.WARNING if status.is_failure else logging.INFO
        logger.log(level, "%s %s: %s", self, status, reason or describe_tally(self.tally))
        outbox = Outbox(self._crawl.alert_rules, self.config, datetime.now(UTC))
        with transaction():
            if not is_cut_short and (not status.is_failure or self._is_broken(status)):
                problem = message if status.is_failure else None
                note_health(outbox, self.source.id, self.name, self.run_id, problem)
            runs.finish(self.run_id, self.tally, status, message, outbox.now)
        return status

    def _is_broken(self, status: RunStatus) -> bool:
        """A page that fails once, in a run that otherwise works, is not worth a message."""
        is_grave = status is RunStatus.FAILED or self.stopped or not self._was_answered
        has_collapsed = any(problem.is_collapse for problem in self._problems)
        return is_grave or has_collapsed or runs.previous_failed(self.source.id, self.name)

    def _record(self, problem: Problem) -> None:
        message = problem.message
        if problem.page and not self._has_saved_page:
            self._has_saved_page = True
            path = save_page(self.config.data_dir, self.source.id, self.name, problem.page)
            message += f" (the page is saved as {path})"
        logger.warning("%s: %s", self, message)
        self._problems.append(replace(problem, message=message, page=None))

    async def _download(self, url: str, **meta: object) -> TextResponse:
        meta |= {**self.target.meta, "tally": self.tally}
        return await download(self._crawl.crawler, url, meta)

    def _status(self) -> RunStatus:
        if any(problem.blocked for problem in self._problems):
            return RunStatus.BLOCKED
        if not self._problems:
            return RunStatus.FINISHED
        did_something = self._was_answered or self.tally.listings_checked
        return RunStatus.PARTIAL if did_something else RunStatus.FAILED

    def _count(self, outcome: Outcome) -> None:
        self._created.update(outcome.created)
        self._updated.update(i for i in outcome.updated if i not in self._created)
        self.tally.new_listings = len(self._created)
        self.tally.updated_listings = len(self._updated)
        self.tally.listings_marked_inactive += len(outcome.removed)
        self.tally.new_events += len(outcome.new_events)
        self.tally.updated_events += len(outcome.updated_events)
        self.tally.ended_events += len(outcome.ended_events)
        runs.save_tally(self.run_id, self.tally)

    def _log(self, outcome: Outcome) -> None:
        for news in outcome.news:
            if news.change_id and not news.finding.baseline:
                words = describe_finding(news.finding, news.title)
                logger.info("%s: %s %s", news.source, words, news.url)
        if time.monotonic() - self._last_progress >= _SECONDS_BETWEEN_PROGRESS:
            self._last_progress = time.monotonic()
            page = self.tally.last_page_scraped
            place = f" (result page {page})" if page else ""
            logger.info("%s so far%s: %s", self, place, describe_tally(self.tally))
