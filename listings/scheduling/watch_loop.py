"""`listings watch`: starting what is due, for ever."""

import asyncio
import logging
import signal
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Protocol

from listings.config.sources import Source
from listings.errors import UserError
from listings.scheduling.due_jobs import FailedLaunches, Task, with_room
from listings.scheduling.scrapyd import Unreachable
from listings.scheduling.watcher import Watcher
from listings.store.database import StoreError, Vanished, reconnect
from listings.troubles import Cause

logger = logging.getLogger(__name__)

_SECONDS_BETWEEN_LOOKS = 1.0
# With thousands of sources a look takes time, and must not take the whole core.
_REST_FOR_EACH_SECOND_OF_WORK = 4


class Launcher(Protocol):
    async def active(self, watched: Sequence[Source]) -> list[Task]: ...

    async def start(self, task: Task, copy: str) -> None: ...

    async def stop(self) -> None: ...


def stop_signal() -> asyncio.Event:
    """Set by SIGTERM or Ctrl-C."""
    stopping = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, stopping.set)
    return stopping


async def watch(watcher: Watcher, launcher: Launcher) -> None:
    """Raises UserError only at the start. Later faults are logged, and waited out."""
    stopping, failed_launches = stop_signal(), FailedLaunches(watcher.note_failed_launch)
    with suppress(Unreachable):
        await launcher.active(watcher.sources)
    trouble = None
    try:
        while not stopping.is_set():
            started = time.thread_time()
            try:
                await _look(watcher, launcher, failed_launches)
            except (StoreError, OSError, Unreachable, UserError) as error:
                if str(error) != trouble:
                    logger.error("Crawls are held up, and will be tried again: %s", error)
                trouble = str(error)
                is_storage = isinstance(error, StoreError | OSError | Vanished)
                cause = Cause.STORAGE if is_storage else Cause.NOT_STARTED
                watcher.tell(cause, f"Crawls are held up: {error}")
                reconnect()
            else:
                if trouble:
                    logger.info("Crawls go on")
                trouble = None
            rest = (time.thread_time() - started) * _REST_FOR_EACH_SECOND_OF_WORK
            with suppress(TimeoutError):
                await asyncio.wait_for(stopping.wait(), max(rest, _SECONDS_BETWEEN_LOOKS))
    finally:
        await launcher.stop()


async def _look(watcher: Watcher, launcher: Launcher, failed_launches: FailedLaunches) -> None:
    # In this order, or a crawl that ended in between would seem both due and not started.
    active = await launcher.active(watcher.sources)
    due = failed_launches.without(watcher.due(), active)
    for task in with_room(due, active, watcher.config.crawls_at_once):
        await launcher.start(task, watcher.copy)
        failed_launches.note_start(task)
