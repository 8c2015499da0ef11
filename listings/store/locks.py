"""Locks between processes. Each dies with its holder."""

from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import quote

from filelock import AsyncFileLock, FileLock, Timeout

from listings.store.database import locks_folder

_SECONDS_TO_WAIT_FOR_A_CHANNEL = 15


@contextmanager
def channel_turn(channel: str, *, wait: bool) -> Iterator[bool]:
    """Whether this thread alone may now send the channel's alerts."""
    lock = FileLock(locks_folder() / f"channel-{channel}.lock")
    try:
        lock.acquire(timeout=_SECONDS_TO_WAIT_FOR_A_CHANNEL if wait else 0)
    except Timeout:
        yield False
        return
    try:
        yield True
    finally:
        lock.release()


class SiteLock:
    """Keeps two jobs from crawling one site at once."""

    def __init__(self, site: str) -> None:
        path = locks_folder() / f"site-{quote(site, safe='')}.lock"
        self._lock = AsyncFileLock(path, run_in_executor=False, thread_local=False)

    async def acquire(self, wait_seconds: float) -> bool:
        try:
            await self._lock.acquire(timeout=wait_seconds)
        except Timeout:
            return False
        return True

    async def release(self) -> None:
        await self._lock.release()
