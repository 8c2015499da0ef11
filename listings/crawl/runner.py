"""Runs a spider's job for many sources: sites side by side, and one source at a time on each."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable
from datetime import UTC, datetime

from listings.crawl.job import Crawl, Job
from listings.crawl.plan import Target
from listings.items import RunStatus
from listings.store import runs
from listings.store.database import StoreError
from listings.store.locks import SiteLock
from listings.urls import site_of

logger = logging.getLogger(__name__)


class Runner:
    def __init__(
        self, crawl: Crawl, targets: list[Target], work: Callable[[Job, Target], Awaitable[None]]
    ) -> None:
        self._crawl, self._targets, self._work = crawl, targets, work
        at_once = crawl.crawler.settings.getint("CONCURRENT_REQUESTS") or len(targets)
        self._sites_at_once = asyncio.Semaphore(at_once)
        self._tasks: list[asyncio.Task[None]] = []
        self.results: list[tuple[Job, RunStatus]] = []

    @property
    def succeeded(self) -> bool:
        all_ran = len(self.results) == len(self._targets)
        return all_ran and not any(status.is_failure for _, status in self.results)

    async def items(self) -> AsyncIterator[object]:
        """Start the jobs, and yield what they send to the pipeline until the last has ended."""
        by_site: dict[str, list[Target]] = defaultdict(list)
        for target in self._targets:
            by_site[site_of(target.source.url)].append(target)
        self._tasks = [asyncio.create_task(self._run_site(*entry)) for entry in by_site.items()]
        everything = asyncio.gather(*self._tasks, return_exceptions=True)
        everything.add_done_callback(lambda _: self._crawl.items.put_nowait(None))
        try:
            while (item := await self._crawl.items.get()) is not None:
                yield item
        finally:
            self._cancel()

    async def stop(self) -> None:
        self._cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _cancel(self) -> None:
        for task in self._tasks:
            if not task.cancelling():
                task.cancel()

    async def _run_site(self, site: str, targets: list[Target]) -> None:
        async with self._sites_at_once:
            lock = SiteLock(site)
            wait = self._crawl.config.lock_wait_seconds
            for target in targets:
                try:
                    if not await self._run_in_turn(lock, wait, target):
                        wait = 0
                except Exception as error:
                    logger.error(
                        "%s %s was not recorded: %s", target.source.id, self._crawl.name, error
                    )

    async def _run_in_turn(self, lock: SiteLock, wait: float, target: Target) -> bool:
        site = site_of(target.source.url)
        has_turn = await lock.acquire(0)
        if not has_turn and wait:
            logger.info("Another job is crawling %s; waiting up to %.0f s", site, wait)
            has_turn = await lock.acquire(wait)
        if not has_turn:
            self._finish(
                Job(self._crawl, target), RunStatus.SKIPPED, f"another job is crawling {site}"
            )
            return False
        try:
            runs.fail_abandoned(site, datetime.now(UTC))
            await self._run(Job(self._crawl, target), target)
        finally:
            await lock.release()
        return True

    async def _run(self, job: Job, target: Target) -> None:
        try:
            await self._work(job, target)
        except asyncio.CancelledError:
            self._finish(job, RunStatus.PARTIAL, "it was stopped before its end")
            raise
        except StoreError as error:
            self._finish(job, RunStatus.FAILED, f"the database could not be written: {error}")
        except Exception as error:
            logger.exception("%s met a fault in listings itself", job)
            self._finish(job, RunStatus.FAILED, f"{type(error).__name__}: {error}")
        else:
            self._finish(job)

    def _finish(self, job: Job, status: RunStatus | None = None, reason: str | None = None) -> None:
        self.results.append((job, job.finish(status, reason)))
