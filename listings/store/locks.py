"""Locks between processes. Each dies with its holder."""

from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from urllib.parse import quote

from filelock import AsyncFileLock, FileLock, Timeout

from listings.store.database import locks_folder

_SECONDS_TO_WAIT_FOR_A_CHANNEL = 15


class Lock:
    """Excludes every other Lock of its name, in this process too. It is used by one thread."""

    def __init__(self, name: str) -> None:
        self._file = FileLock(locks_folder() / f"{sha256(name.encode()).hexdigest()[:32]}.lock")

    def try_acquire(self) -> bool:
        try:
            self._file.acquire(timeout=0)
        except Timeout:
            return False
        return True

    def release(self) -> None:
        """Nothing happens if it is not held."""
        self._file.release(force=True)


def is_held(name: str) -> bool:
    """Asking may make a simultaneous `try_acquire` fail, so whoever needs a lock tries again."""
    lock = Lock(name)
    is_free = lock.try_acquire()
    lock.release()
    return not is_free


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
