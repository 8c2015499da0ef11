"""The item pipeline: one page, one transaction."""

from typing import Any

from scrapy.exceptions import DropItem

from listings.alerts.event_alerts import queue_event_news
from listings.alerts.listing_alerts import queue_listing_news
from listings.pipelines.page import Context, PageItem, PageRecord
from listings.pipelines.property.links import link_touched
from listings.store.database import transaction
from listings.store.storable import storable


class CommitPipeline:
    """Pages end here. The listings and events that they changed follow as items, and pass."""

    def process_item(self, item: Any) -> Any:
        if not isinstance(item, PageItem):
            return item
        if not item.committed.cancelled():
            try:
                commit_page(item.record, item.context)
            except Exception as error:
                item.committed.set_exception(error)
            else:
                item.committed.set_result(item.context.outcome)
        raise DropItem("a page is not for the feeds", log_level="DEBUG")


def commit_page(record: PageRecord, context: Context) -> None:
    """The page's effects, its changes and their alerts, together or not at all."""
    record = storable(record)
    with transaction(within_host=record.is_within_host):
        record.store(context)
        # As late as can be, since every other crawl's changes then wait for this commit.
        link_touched(context)
        context.record_changes()
        _queue_alerts(context)


def _queue_alerts(context: Context) -> None:
    for news in context.outcome.news if context.alert_rules else ():
        if news.is_silent or news.finding.baseline:
            continue
        if news.listing:
            queue_listing_news(context.outbox, news, news.listing, context.run_id)
        elif news.event:
            queue_event_news(context.outbox, news, news.event)
