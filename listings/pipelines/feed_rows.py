"""Last step: note which listings and events the crawl's feed is owed."""

from listings.events.queries import events
from listings.pipelines.compare import Comparison
from listings.pipelines.context import Context


def queue_feed_rows(comparison: Comparison, context: Context) -> None:
    if not (backlog := context.feed_backlog):
        return
    of_listings, of_events = context.outcome.touched, context.outcome.touched_events
    if backlog.has_all_read:
        for update in comparison.listings:
            of_listings.setdefault(update.row.id, [])
        mentions = events.mentioned_on(comparison.events.page.id) if comparison.events else ()
        for event in (event for event, _, is_shown in mentions if is_shown):
            of_events.setdefault(event.id, [])
    backlog.add(context.source, of_listings, of_events)
