"""One run of a spider: its lock, its commits, its strikes and its record."""

import time
from collections.abc import Collection, Sequence
from datetime import UTC, datetime

from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider
from scrapy.utils.asyncio import run_in_thread, sleep

from listings.addon import queries
from listings.addon.problems import Problems, logger
from listings.addon.project import Project
from listings.addon.records import GonePage, ReadPage, Scraped, SkippedPages
from listings.alerts.health_alerts import note_health
from listings.alerts.outbox import Outbox
from listings.items import RunCounts, RunStatus, Snapshot
from listings.linking.queries import lookalikes
from listings.masking import masked
from listings.phrases import printable
from listings.pipelines.commit import commit_page
from listings.pipelines.context import Context, Outcome, PageRecord
from listings.pipelines.link import Settlement
from listings.pipelines.removals import Strike
from listings.property.paging.inputs import WholeListRead
from listings.property.queries import progress
from listings.property.redesigns import FEWEST_ODD
from listings.runtime.wording import describe_counts, describe_finding
from listings.store import runs
from listings.store.database import StoreError, reconnect, transaction
from listings.store.housekeeping import tidy_up
from listings.store.locks import Lock
from listings.store.troubles import Attempt
from listings.troubles import Cause

_SECONDS_OF_A_BATCH = 1
_SECONDS_BETWEEN_TRIES = 0.1
# Someone who only asks whether a lock is held holds it for an instant.
_SHORTEST_WAIT_SECONDS = 0.25
_SETTLED_AT_ONCE = 200
_BUSY = "another_crawl_is_running"


class Run:
    def __init__(self, crawler: Crawler, spider: Spider, definition: str) -> None:
        """`definition` differs for other arguments. Such crawls may run side by side."""
        self.source, self.reader = spider.name, f"spider {spider.name}"
        self.counts, self.problems = RunCounts(), Problems()
        self.id = 0
        # Whether any response has led to an item, or was skipped.
        self.found_any = False
        self._crawler, self._definition = crawler, definition
        self._scrapyd_job_id = getattr(spider, "_job", None)
        self._project = Project(crawler.settings, self.source)
        self._created: set[int] = set()
        self._updated: set[int] = set()
        self._skipped: set[str] = set()
        self._renewed: dict[str, Snapshot] = {}
        self._suspects: set[int] = set()
        self._has_answered = self._met_gone_page = self._met_gone_listing = False
        self._last_batch = time.monotonic()

    async def start(self, code: str) -> None:
        """Raises CloseSpider if the same crawl goes on running elsewhere."""
        self._lock = Lock(queries.lock_name(self.source, self._definition))
        has_turn, now = await self._wait_for_lock(), datetime.now(UTC)
        self._started_at = now
        if has_turn:
            queries.fail_abandoned(self.source, self._definition, now)
        self.id = queries.start_run(self.source, self._definition, self._scrapyd_job_id, now)
        self._publish_counts()
        if not has_turn:
            raise CloseSpider(_BUSY)
        self._had_listings = queries.has_listings(self.source)
        # A spider that found nothing and was then edited begins its baseline anew.
        state = self._had_listings and progress.peek(self.source)
        self._is_baseline = not (state or progress.of_source(self.source, code)).baseline_done
        # Within one source, a baseline is linked by its photos alone, which takes no search.
        self._links_baseline = queries.has_other_sources(self.source)
        if self._project.dispatcher:
            self._project.dispatcher.start()

    def note_answer(self) -> None:
        """The site has shown a page, so its "gone" can be believed."""
        self._has_answered = True
        self._strike_suspects()

    def commit_read(
        self,
        items: Sequence[Scraped],
        key: str | None,
        snapshot: Snapshot | None,
        copied_at: datetime | None,
    ) -> None:
        self._commit(
            ReadPage(
                items,
                key,
                snapshot,
                copied_at=copied_at,
                is_baseline=self._is_baseline,
                links_baseline=self._links_baseline,
            )
        )

    def commit_skipped(self, key: str, renewed: Snapshot | None) -> None:
        """Those that come in quick succession share a commit."""
        self._skipped.add(key)
        if renewed:
            self._renewed[key] = renewed
        if time.monotonic() - self._last_batch >= _SECONDS_OF_A_BATCH:
            self._commit_sightings()

    def count_skipped(self) -> None:
        self.counts.unchanged_pages += 1
        self.found_any = True
        self._crawler.stats.inc_value("listings/skipped")

    def commit_gone(self, addresses: Collection[str]) -> None:
        self._met_gone_page = True
        if listing_ids := queries.with_page_at(self.source, addresses):
            self._met_gone_listing = True
            self.counts.listings_checked += len(listing_ids)
            self._commit(GonePage(listing_ids))
            self._suspects |= listing_ids
            if self._has_answered:
                self._strike_suspects()

    async def finish(self, reason: str) -> None:
        if not self.id:
            self._project.close()
            return
        try:
            if reason == _BUSY:
                self._record(RunStatus.SKIPPED, "the same crawl is running in another process")
            else:
                self._settle(reason)
                self._record_end(reason)
        except StoreError as error:
            logger.error("The run of %s was not recorded: %s", self.source, error)
        finally:
            self._lock.release()
            if self._project.dispatcher:
                await run_in_thread(self._project.dispatcher.finish)
            self._project.close()

    def fail_to_store(self, error: Exception) -> None:
        logger.error("The database failed, so a page will be read again next time: %s", error)
        self.problems.fail(f"the database could not be written: {error}")
        reconnect()

    async def _wait_for_lock(self) -> bool:
        seconds = max(self._project.config.lock_wait_seconds, _SHORTEST_WAIT_SECONDS)
        deadline = time.monotonic() + seconds
        while not self._lock.try_acquire():
            if time.monotonic() >= deadline:
                return False
            await sleep(_SECONDS_BETWEEN_TRIES)
        return True

    def _commit_sightings(self) -> None:
        if self._skipped:
            batch = SkippedPages(self._skipped, self._renewed)
            self._skipped, self._renewed = set(), {}
            self._commit(batch)

    def _strike_suspects(self) -> None:
        while self._suspects:
            self._commit(Strike(self._suspects.pop()))

    def _commit(self, record: PageRecord) -> bool:
        self._commit_sightings()
        context = Context(
            run_id=self.id,
            source=self.source,
            site=queries.scope_of(self.source),
            reader=self.reader,
            now=datetime.now(UTC),
            config=self._project.config,
            alert_rules=self._project.alert_rules,
        )
        try:
            self._count(commit_page(record, context))
            if time.monotonic() - self._last_batch >= _SECONDS_OF_A_BATCH:
                self._last_batch = time.monotonic()
                runs.save_counts(self.id, self.counts)
        except StoreError as error:
            self.fail_to_store(error)
            return False
        return True

    def _count(self, outcome: Outcome) -> None:
        self._created.update(outcome.created)
        self._updated.update(i for i in outcome.updated if i not in self._created)
        self.counts.new_listings = len(self._created)
        self.counts.updated_listings = len(self._updated)
        self.counts.listings_marked_inactive += len(outcome.removed)
        self._publish_counts()
        for news in outcome.news:
            if news.change_id and not news.finding.baseline:
                words = f"{describe_finding(news.finding, news.title)} {news.url}"
                logger.debug("%s", masked(printable(words)))

    def _publish_counts(self) -> None:
        counts, stats = self.counts, self._crawler.stats
        stats.set_value("listings/skipped", counts.unchanged_pages)
        stats.set_value("listings/new", counts.new_listings)
        stats.set_value("listings/changed", counts.updated_listings)
        stats.set_value("listings/removed", counts.listings_marked_inactive)

    def _settle(self, reason: str) -> None:
        self._commit_sightings()
        if queries.count_active(self._suspects) >= FEWEST_ODD:
            self.problems.fail('nothing was struck, because the site answers "gone" for every page')
        else:
            self._strike_suspects()
        # After the strikes, which tell a relisting from a twin.
        while due := lookalikes.due(queries.scope_of(self.source), _SETTLED_AT_ONCE):
            if not self._commit(Settlement(due)):
                break
        if reason != "finished" or self.problems.has_failures:
            return
        should_find = self._had_listings or (self._met_gone_page and not self._has_answered)
        if should_find and not (self.found_any or self._met_gone_listing):
            self.problems.fail("the spider found no items")
        else:
            with transaction():
                queries.drop_outdated(self.source, self.id)

    def _record_end(self, reason: str) -> None:
        self.counts.requests = self._crawler.stats.get_value("downloader/request_count", 0)
        status, message = self.problems.status(found_any=self.found_any), self.problems.message
        with transaction():
            if reason == "shutdown":
                runs.mark_interrupted(self.id)
                self._record(RunStatus.PARTIAL, "it was stopped before its end")
                return
            if reason != "finished" and status is RunStatus.FINISHED:
                message = "; ".join(filter(None, (f"it was closed early: {reason}", message)))
            self._note_baseline(status, reason)
            outbox = Outbox(self._project.alert_rules, self._project.config, datetime.now(UTC))
            attempt = Attempt(self.source, self.source, runs.CRAWL, self._started_at)
            evidence = self.problems.evidence(found_any=self.found_any)
            self._record(status, message, note_health(outbox, attempt, evidence))
        if status is RunStatus.FINISHED:
            tidy_up(self.source, outbox.now)

    def _note_baseline(self, status: RunStatus, reason: str) -> None:
        """A spider that always meets a broken page, or always stops early, gets a second try."""
        if not self._is_baseline or status not in (RunStatus.FINISHED, RunStatus.PARTIAL):
            return
        is_complete = status is RunStatus.FINISHED and reason == "finished"
        state = progress.peek(self.source)
        if state and (is_complete or queries.has_run_to_its_end(self.source)):
            progress.record(state, WholeListRead(datetime.now(UTC)))

    def _record(self, status: RunStatus, message: str | None, cause: Cause | None = None) -> None:
        runs.finish(self.id, self.counts, status, message, datetime.now(UTC), cause)
        summary = "; ".join(filter(None, (describe_counts(self.counts), message)))
        log = logger.info if status is RunStatus.FINISHED else logger.warning
        log("%s %s: %s", self.source, status, printable(summary))
