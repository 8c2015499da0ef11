"""Runs a spider's job for many sources: sites side by side, and one source at a time on each."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime

from listings.alerts.stoppage_alerts import tell_stoppage
from listings.items import RunStatus
from listings.middlewares.count_requests import BudgetSpent
from listings.runtime.host_lock import HostLock
from listings.runtime.job import Crawl, Job
from listings.runtime.plan import Target
from listings.runtime.queries import schedules
from listings.store import known_sources, runs
from listings.store.database import StoreError
from listings.troubles import Cause
from listings.urls import site_of

logger = logging.getLogger(__name__)

# Longer than the other job's request can take, with its retries. After that the job stays due.
_SECONDS_A_DUE_JOB_WAITS = 300
_SECONDS_BETWEEN_LOOKS_FOR_CLOSING = 0.25


class Runner:
    def __init__(self, crawl: Crawl, work: Callable[[Job, Target], Awaitable[None]]) -> None:
        self._crawl, self._targets, self._work = crawl, crawl.plan.targets, work
        at_once = crawl.crawler.settings.getint("CONCURRENT_REQUESTS") or len(self._targets)
        self._sites_at_once = asyncio.Semaphore(at_once)
        self._settled = 0
        self.was_stopped = False
        self.results: list[tuple[Job, RunStatus]] = []

    @property
    def succeeded(self) -> bool:
        all_ran = self._settled == len(self._targets)
        return all_ran and not any(status.is_failure for _, status in self.results)

    async def run(self) -> None:
        """Until the last job has ended, or Scrapy closes the spider or cancels this."""
        engine = self._crawl.engine
        if engine.is_closing:
            # A limit was reached before the start.
            return
        by_site: dict[str, list[Target]] = defaultdict(list)
        for target in self._targets:
            by_site[site_of(target.source.url)].append(target)
        with engine.kept_open():
            sites = asyncio.gather(*map(self._run_site, by_site.values()), return_exceptions=True)
            try:
                is_closing = False
                while not sites.done() and not is_closing:
                    # One look late, so that the page which reached a limit is still stored.
                    is_closing = engine.is_closing
                    await asyncio.wait([sites], timeout=_SECONDS_BETWEEN_LOOKS_FOR_CLOSING)
            finally:
                self.was_stopped = engine.is_shutting_down
                sites.cancel()
                await asyncio.gather(sites, return_exceptions=True)

    async def _run_site(self, targets: list[Target]) -> None:
        async with self._sites_at_once:
            wait = self._crawl.plan.config.lock_wait_seconds
            for target in targets:
                try:
                    if not await self._run_locked(wait, target):
                        wait = 0
                except Exception as error:
                    logger.error(
                        "%s %s was not recorded: %s", target.source.id, self._crawl.name, error
                    )
                    if isinstance(error, StoreError | OSError):
                        await self._tell_of_storage(error)
                else:
                    self._settled += 1

    async def _run_locked(self, wait: float, target: Target) -> bool:
        """False if the site stayed busy."""
        crawl = self._crawl
        lock = HostLock(
            target.source, crawl.name, crawl.crawler.settings.getfloat("DOWNLOAD_DELAY")
        )
        try:
            if crawl.plan.is_scheduled:
                await self._run_if_due(lock, target)
            elif await lock.claim_job(wait) and await lock.take_host(wait):
                if self._is_still_watched(target):
                    await self._run(Job(crawl, target, lock), target)
            elif self._is_still_watched(target):
                reason = f"another job is crawling {lock.site}"
                self._finish(Job(crawl, target, lock), RunStatus.SKIPPED, reason)
                return False
        finally:
            lock.leave()
        return True

    async def _run_if_due(self, lock: HostLock, target: Target) -> None:
        """Asked again under the lock, so that any number of schedulers run a job once."""
        crawl = self._crawl
        wait = max(crawl.plan.config.lock_wait_seconds, _SECONDS_A_DUE_JOB_WAITS)
        if await lock.claim_job(0) and await lock.take_host(wait):
            (schedule,) = schedules.of_sources(
                [target.source], crawl.plan.config, datetime.now(UTC)
            )
            if schedule.is_due(crawl.name) and self._is_still_watched(target):
                await self._run(Job(crawl, target, lock), target)

    def _is_still_watched(self, target: Target) -> bool:
        """Asked under the job's lock, which whoever renames, pauses or forgets a source takes."""
        if known_sources.is_watched(target.source):
            return True
        name = f"{target.source.id} {self._crawl.name}"
        logger.warning("%s is left to the next crawl, since the source is being changed", name)
        return False

    async def _run(self, job: Job, target: Target) -> None:
        try:
            await job.check_clock()
            await self._work(job, target)
            await job.check_clock()
        except asyncio.CancelledError:
            if self.was_stopped:
                self._finish(job, RunStatus.PARTIAL, "it was stopped before its end")
                runs.mark_interrupted(job.run_id)
            else:
                # Not interrupted, or a scheduler would start it again at once, into the same limit.
                status = RunStatus.PARTIAL if job.problems.are_none else None
                self._finish(job, status, "Scrapy closed the spider before its end")
            raise
        except BudgetSpent as spent:
            job.problems.warn(str(spent))
            self._finish(job)
        except StoreError as error:
            await self._tell_of_storage(error)
            self._finish(
                job, RunStatus.FAILED, f"the database could not be written: {error}", Cause.STORAGE
            )
        except Exception as error:
            logger.exception("%s met a fault in listings itself", job)
            self._finish(job, RunStatus.FAILED, f"{type(error).__name__}: {error}", Cause.FAULT)
        else:
            self._finish(job)

    async def _tell_of_storage(self, error: Exception) -> None:
        plan, message = self._crawl.plan, f"The database could not be written: {error}."
        await asyncio.to_thread(
            tell_stoppage, Cause.STORAGE, message, plan.alert_rules, plan.config
        )

    def _finish(
        self,
        job: Job,
        status: RunStatus | None = None,
        reason: str | None = None,
        cause: Cause | None = None,
    ) -> None:
        self.results.append((job, job.finish(status, reason, cause)))
