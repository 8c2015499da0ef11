"""How jobs, which bypass Scrapy's scheduler, hand over their items and learn that it is closing.

Scrapy has no public way to do either. Items yielded from `start()` are lost if the spider closes
before they are taken, and closing never ends if one is in an asynchronous pipeline just then.
"""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice

from scrapy import Request
from scrapy.crawler import Crawler


class Engine:
    def __init__(self, crawler: Crawler, items: Callable[[], Iterator[object]]) -> None:
        """`items` is called once the jobs have ended."""
        self._crawler, self._items = crawler, items

    @property
    def is_closing(self) -> bool:
        slot = self._crawler.engine._slot
        return slot is None or slot.closing is not None

    @property
    def is_shutting_down(self) -> bool:
        """As after SIGTERM, and unlike after a CLOSESPIDER_* limit."""
        return not self._crawler.engine.running

    @contextmanager
    def kept_open(self) -> Iterator[None]:
        """Scrapy closes pipelines and feeds only when no request is in progress."""
        slot, placeholder = self._crawler.engine._slot, Request("data:,")
        assert slot
        slot.add_request(placeholder)
        try:
            yield
        finally:
            # A task of its own, which goes on even if the caller was cancelled.
            self._last = asyncio.ensure_future(self._process_items())
            self._last.add_done_callback(lambda _: slot.remove_request(placeholder))

    async def _process_items(self) -> None:
        """Through the item pipelines and into the feeds."""
        start, items = self._crawler.engine.scraper.start_itemproc_async, self._items()
        at_once = max(self._crawler.settings.getint("CONCURRENT_ITEMS"), 1)
        while batch := list(islice(items, at_once)):
            await asyncio.gather(*(start(item, response=None) for item in batch))
