"""Scrapy's feed exports, made to tell of every failure and to keep two crawls out of one file."""

import os
import socket
import time
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from shutil import copyfileobj
from stat import S_ISREG
from tempfile import TemporaryFile
from typing import IO, Any

from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.extensions.feedexport import FeedExporter, FeedSlot, FileFeedStorage, StdoutFeedStorage
from scrapy.settings import BaseSettings

from listings.masking import masked
from listings.runtime.feed_names import has_time, is_stream, local_file
from listings.store.locks import Lock

_SECONDS_BETWEEN_TRIES = 0.02


def use_checked_feeds(settings: BaseSettings) -> None:
    extensions, storages = settings["EXTENSIONS_BASE"], settings["FEED_STORAGES_BASE"]
    extensions[f"{FeedExporter.__module__}.FeedExporter"] = None
    extensions[f"{__name__}.CheckedFeedExporter"] = 0
    storages[""] = storages["file"] = f"{__name__}.WholeFileStorage"
    storages["stdout"] = f"{__name__}.FlushedStdoutStorage"


class CheckedFeedExporter(FeedExporter):
    """Scrapy's own only logs a row that it could not write, and then calls the feed stored."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        # Why some feed is not whole.
        self.failure: str | None = None
        self._locks: list[Lock] = []

    @property
    def replaces_a_file(self) -> bool:
        return any(options.get("overwrite") for options in self.feeds.values())

    def open_spider(self, spider: Spider) -> None:
        super().open_spider(spider)
        for slot in self.slots:
            if not is_stream(slot.uri_template, slot.feed_options) and not self._reserve(slot):
                self.failure = f"another crawl is writing the feed {masked(slot.uri)}"
        if self.failure:
            self.slots = []

    def item_scraped(self, item: Any, spider: Spider) -> None:
        if not self.failure:
            with self._noting_failure("a feed"):
                super().item_scraped(item, spider)

    async def close_spider(self, spider: Spider) -> None:
        if self.failure:
            # Half a feed would be appended, or replace a whole one.
            self.slots = []
        await super().close_spider(spider)
        for lock in self._locks:
            lock.release()

    async def _close_slot(self, slot: FeedSlot, spider: Spider) -> None:
        feed = f"the feed {masked(slot.uri)}"
        with self._noting_failure(feed):
            await super()._close_slot(slot, spider)
            if error := getattr(slot.storage, "error", None):
                raise error
        if any(key.startswith("feedexport/failed_count") for key in self.crawler.stats.get_stats()):
            self.failure = self.failure or f"{feed} was not written"

    def _reserve(self, slot: FeedSlot) -> bool:
        if has_time(slot.uri_template):
            # A lock for each of these names would leave a file behind for ever.
            if isinstance(slot.storage, WholeFileStorage):
                slot.storage.write_mode = "xb"
            return True
        path = local_file(slot.uri)
        if path and path.is_char_device():
            return True
        place = f"{socket.gethostname()} {path.resolve()}" if path else slot.uri
        self._locks.append(Lock(f"feed {place}"))
        return self._locks[-1].try_acquire()

    @contextmanager
    def _noting_failure(self, feed: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            cause = getattr(error, "strerror", None) or error
            self.failure = self.failure or f"{feed} was not written: {cause}"


class WholeFileStorage(FileFeedStorage):
    """The file is touched only once the feed is complete, and gets all of it or nothing."""

    error: OSError | None = None

    def open(self, spider: Spider) -> IO[bytes]:
        return TemporaryFile()

    def store(self, file: IO[bytes]) -> None:
        # Crawls that append to one file take turns.
        turn = Lock("feed files")
        while not turn.try_acquire():
            time.sleep(_SECONDS_BETWEEN_TRIES)
        try:
            with file:
                self._copy(file, Path(self.path))
        except OSError as error:
            self.error = error
        finally:
            turn.release()

    def _copy(self, feed: IO[bytes], path: Path) -> None:
        feed.seek(0)
        path.parent.mkdir(parents=True, exist_ok=True)
        out = path.open(self.write_mode)
        before = os.fstat(out.fileno())
        if before.st_size and feed.read(len(BOM_UTF8)) != BOM_UTF8:
            feed.seek(0)
        try:
            with out:
                copyfileobj(feed, out)
                out.flush()
                if S_ISREG(before.st_mode):
                    os.fsync(out.fileno())
        except OSError:
            with suppress(OSError):
                os.truncate(path, before.st_size)
            raise


class FlushedStdoutStorage(StdoutFeedStorage):
    def store(self, file: IO[bytes]) -> None:
        file.flush()
