"""What the clock alone brings about, and so does not wait for a crawl: endings and reminders."""

from collections.abc import Collection, Sequence
from datetime import UTC, datetime

from listings.alerts.event_alerts import queue_reminders
from listings.alerts.listing_alerts import release_held
from listings.alerts.named_sources import follow_renames
from listings.alerts.outbox import Outbox
from listings.config.settings import Config
from listings.config.sources import Source, SourcesFile
from listings.events.queries import events
from listings.items import DISCOVERY, SWEEP
from listings.runtime.source_changes import follow_sources
from listings.store import runs, troubles
from listings.store.locks import is_held
from listings.urls import site_of


def run_timed_tasks(
    file: SourcesFile, sources: Sequence[Source], config: Config, about_to_run: Collection[str] = ()
) -> None:
    """A source that is being crawled is left to its crawl, which may find a deadline extended."""
    follow_sources(file, config)
    follow_renames(file.alerts)
    now = datetime.now(UTC)
    overdue = events.sources_with_overdue(now)
    for source in sources:
        if source.id in overdue and source.id not in about_to_run and not _is_crawled(source):
            _end_events(file, source, config, now)
    troubles.keep_only([source.id for source in file.sources if source.enabled])
    outbox = Outbox(file.alerts, config, now)
    release_held(outbox)
    queue_reminders(outbox, {source.id for source in sources})


def _is_crawled(source: Source) -> bool:
    return any(is_held(runs.lock_name(source.id, job)) for job in (DISCOVERY, SWEEP))


def _end_events(file: SourcesFile, source: Source, config: Config, now: datetime) -> None:
    # A tick with nothing to do must not wait for these.
    from listings.pipelines.commit import commit_page
    from listings.pipelines.context import Context
    from listings.pipelines.event_pages import PassedEvents

    context = Context(
        run_id=runs.last_id(source.id),
        source=source.id,
        site=site_of(source.url),
        reader="",
        now=now,
        config=config,
        alert_rules=file.alerts,
    )
    commit_page(PassedEvents(), context)
