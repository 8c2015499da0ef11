"""The lock that keeps two jobs from crawling one site at once. It dies with its process."""

from urllib.parse import quote

from filelock import AsyncFileLock, Timeout

from listings.store.database import locks_folder


class SiteLock:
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
