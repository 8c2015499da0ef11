"""A crawl's items: each listing and event once, as it stands when the crawl ends.

They wait in the database until the feeds are written, so the next crawl has those of one that died.
"""

import logging
from collections.abc import Collection, Iterator
from functools import cached_property

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.extensions.closespider import CloseSpider

from listings.feeds.queries.backlog import Backlog
from listings.feeds.records import Record, event_records, listing_records
from listings.pipelines.context import Outcome
from listings.runtime.feed_exports import CheckedFeedExporter
from listings.runtime.feed_names import feeds_of
from listings.runtime.plan import Plan
from listings.runtime.scrapy_settings import are_items_read
from listings.store.database import StoreError

logger = logging.getLogger(__name__)


class Feed:
    def __init__(self, crawler: Crawler, plan: Plan) -> None:
        self._crawler, self._plan = crawler, plan
        # None where nothing reads the items.
        self.backlog: Backlog | None = None
        self._was_handed_over = False
        self._failure: str | None = None
        self._counted: set[tuple[str, int]] = set()

    @property
    def failure(self) -> str | None:
        """Why the feeds will not be, or were not, written."""
        if self._exporter:
            return self._failure or self._exporter.failure
        return (
            "Scrapy cannot write the feeds" if feeds_of(self._crawler.settings) else self._failure
        )

    def open(self) -> None:
        if are_items_read(self._crawler.settings):
            self.backlog = Backlog(has_feed=bool(self._exporter), has_all_read=self._plan.force)
        limits = self._limits
        if limits and (limits.close_on["itemcount"] or limits.close_on["pagecount_no_item"]):
            self._crawler.signals.disconnect(limits.item_scraped, signals.item_scraped)

    def count(self, outcome: Outcome) -> None:
        """The CLOSESPIDER limits on items go by what is stored, since the items come last."""
        limits, spider = self._limits, self._crawler.spider
        if not (limits and spider):
            return
        touched = {("listing", i) for i in outcome.touched}
        touched |= {("event", i) for i in outcome.touched_events}
        for item in touched - self._counted:
            limits.item_scraped(item, spider)
        self._counted |= touched
        if touched and limits.close_on["timeout_no_item"]:
            limits.item_scraped_no_item(None, spider)

    def items(self) -> Iterator[Record]:
        if not self.backlog:
            return
        try:
            rows = self.backlog.take({target.source.id for target in self._plan.targets})
            for kind, records, changes in (
                ("listing", listing_records, rows.listings),
                ("event", event_records, rows.events),
            ):
                for record in records(sorted(changes)):
                    yield {"type": kind, **record, "changes": changes[record["id"]]}
        except StoreError as error:
            self._failure = f"the feed was not written, since the database failed: {error}"
        else:
            self._was_handed_over = True

    def close(self, broken_off: Collection[str]) -> None:
        """After the feeds. `broken_off` are the sources whose job was stopped or failed."""
        if not self.backlog:
            return
        # Whoever replaces a file may well skip that of a failed crawl. Appended lines stay.
        is_replaced = self._exporter is not None and self._exporter.replaces_a_file
        try:
            if self._was_handed_over and not self.failure:
                self.backlog.clear(except_for=broken_off if is_replaced else ())
        except StoreError as error:
            logger.warning("The next feed repeats this one, since the database failed: %s", error)
        finally:
            self.backlog.close()

    @cached_property
    def _exporter(self) -> CheckedFeedExporter | None:
        return self._crawler.get_extension(CheckedFeedExporter)

    @cached_property
    def _limits(self) -> CloseSpider | None:
        return self._crawler.get_extension(CloseSpider)
