"""One job crawls a host at a time, and a discovery does not wait long for it.

A job that is in a hurry holds the host's priority lock while it waits. The job that is crawling
sees that at its next checkpoint, and gives way. Every lock ends with its process.
"""

import asyncio
import logging
import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

from listings.config.sources import Source
from listings.items import DISCOVERY
from listings.store import runs
from listings.store.locks import Lock, is_held
from listings.urls import site_of

logger = logging.getLogger(__name__)

_SECONDS_BETWEEN_TRIES = 0.1
# Someone who only asks whether a lock is held holds it for an instant.
_SHORTEST_WAIT_SECONDS = 0.25
# A discovery gives way too, once it has turned out to be a long one.
_STEPS_OF_A_SHORT_DISCOVERY = 10
# Any job gets priority in the end, or overlong discoveries would starve the others.
_SECONDS_OF_PATIENCE = 120
# For the same reason it then keeps the site for half as long as it waited, up to this.
_LONGEST_KEEP_SECONDS = 60
_SECONDS_OF_A_STALL = 3


class HostLock:
    def __init__(self, source: Source, job: str, delay_seconds: float) -> None:
        self.site, self._delay_seconds = site_of(source.url), delay_seconds
        self._is_discovery = job == DISCOVERY
        self._job_name, self._priority_name = (
            runs.lock_name(source.id, job),
            f"priority on {self.site}",
        )
        self._job, self._priority = Lock(self._job_name), Lock(self._priority_name)
        self._site = Lock(f"site {self.site}")
        self._long_job = Lock(runs.long_job_lock_name(self.site))
        self._stall = Lock(runs.stall_lock_name(source.id, job))
        self._steps = 0
        self._keep_until = 0.0

    async def claim_job(self, wait_seconds: float) -> bool:
        """False while the same job of the same source runs elsewhere."""
        deadline = time.monotonic() + max(wait_seconds, _SHORTEST_WAIT_SECONDS)
        while not self._job.try_acquire():
            if time.monotonic() >= deadline:
                return False
            await asyncio.sleep(_SECONDS_BETWEEN_TRIES)
        return True

    async def take_host(self, wait_seconds: float) -> bool:
        patience = 0 if self._is_discovery else _SECONDS_OF_PATIENCE
        has_host = await self._take(wait_seconds, priority_after=patience)
        if has_host and not self._is_discovery:
            self._long_job.try_acquire()
        if has_host:
            runs.fail_abandoned(self.site, self._job_name, datetime.now(UTC))
        return has_host

    def is_wanted_by_another(self) -> bool:
        """For checkpoints: whether to give way now."""
        self._steps += 1
        if self._is_discovery and self._steps <= _STEPS_OF_A_SHORT_DISCOVERY:
            return False
        if time.monotonic() < self._keep_until:
            return False
        self._keep_until = time.monotonic() + _SECONDS_BETWEEN_TRIES
        self._long_job.try_acquire()
        return is_held(self._priority_name)

    async def give_way(self) -> None:
        """Returns when other jobs have had the site."""
        logger.info("The %s gives way to another job", self._job_name)
        self._site.release()
        await self._take(math.inf, priority_after=_SECONDS_OF_PATIENCE)
        self._steps = 0

    @contextmanager
    def awaiting_answer(self) -> Iterator[None]:
        """Around a download, with the polite delays before it and before robots.txt."""
        patience = _SECONDS_OF_A_STALL + 2 * self._delay_seconds
        timer = asyncio.get_running_loop().call_later(patience, self._stall.try_acquire)
        try:
            yield
        finally:
            timer.cancel()
            self._stall.release()

    def leave(self) -> None:
        for lock in (self._site, self._long_job, self._job):
            lock.release()

    async def _take(self, wait_seconds: float, *, priority_after: float) -> bool:
        started, has_priority, has_waited = time.monotonic(), False, False
        try:
            while True:
                waited = time.monotonic() - started
                has_priority = has_priority or (
                    waited >= priority_after and self._priority.try_acquire()
                )
                if (has_priority or not is_held(self._priority_name)) and self._site.try_acquire():
                    break
                if waited >= wait_seconds:
                    return False
                if not has_waited:
                    logger.info("The %s waits for another job on %s", self._job_name, self.site)
                has_waited = True
                await asyncio.sleep(_SECONDS_BETWEEN_TRIES)
        finally:
            self._priority.release()
        if has_waited:
            # The other job's last request was a moment ago.
            await asyncio.sleep(self._delay_seconds)
            self._keep_until = time.monotonic() + min(waited / 2, _LONGEST_KEEP_SECONDS)
        return True
