"""Goes through all the results, a window of pages at a time, for prices and edits."""

from datetime import UTC, datetime

from listings.crawl.events.lists import EventList
from listings.crawl.events.pages import EventPages
from listings.crawl.job import Job
from listings.crawl.property.details import Details
from listings.crawl.property.results import Results
from listings.crawl.property.site import Site
from listings.rules.paging import sweep_window
from listings.spiders.base import JobSpider
from listings.store import due, event_pages, progress


class SweepSpider(JobSpider):
    name = "sweep"

    async def watch_listings(self, job: Job, site: Site) -> None:
        await self._walk(job, Results(site))
        read_before = datetime.now(UTC) - job.config.stale_after
        listing_ids = due.for_sweep(job.source.id, read_before, job.config.sweep_max_details)
        await Details(site).read_all(listing_ids)

    async def watch_events(self, job: Job, listed: EventList, pages: EventPages) -> None:
        watched = event_pages.for_sweep(job.source.id, job.started_at, everything=job.force)
        await pages.check_all(watched)

    async def _walk(self, job: Job, results: Results) -> None:
        config = job.config
        window = sweep_window(
            results.state.sweep_checkpoint, config.sweep_pages, config.sweep_overlap
        )
        if not window:
            return
        async for page in results.walk(window.start):
            # The overlap must not move it back, or runs that keep dying there would lose ground.
            state = results.state
            state.sweep_checkpoint = max(state.sweep_checkpoint, page.number)
            progress.save(state)
            if page.number == window[-1]:
                break
        if results.met_last_page:
            results.state.sweep_checkpoint = 0
            progress.save(results.state)
