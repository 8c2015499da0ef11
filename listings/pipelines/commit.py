"""The item pipeline: one page, one transaction."""

from typing import Any

from scrapy.exceptions import DropItem

from listings.pipelines.page import PageItem
from listings.store.database import transaction


class CommitPipeline:
    """Pages end here. The listings and events that they changed follow as items, and pass."""

    def process_item(self, item: Any) -> Any:
        if not isinstance(item, PageItem):
            return item
        if not item.committed.cancelled():
            try:
                with transaction():
                    item.record.store(item.context)
            except Exception as error:
                item.committed.set_exception(error)
            else:
                item.committed.set_result(item.context.outcome)
        raise DropItem("a page is not for the feeds", log_level="DEBUG")
