"""Finds what is new."""

from itertools import islice

from listings.crawl.events.lists import EventList
from listings.crawl.events.pages import EventPages
from listings.crawl.job import Job
from listings.crawl.property.details import Details
from listings.crawl.property.results import Results
from listings.crawl.property.site import Site
from listings.rules.paging import Familiarity
from listings.spiders.base import JobSpider
from listings.store import event_pages, listings


class DiscoverySpider(JobSpider):
    name = "discovery"

    async def watch_listings(self, job: Job, site: Site) -> None:
        results = Results(site)
        if job.config.discovery_familiar_pages:
            await self._walk(job, results)
        unread = (i for i in results.new_ids if listings.get(i).detail_read_at is None)
        await Details(site).read_all(islice(unread, job.config.discovery_max_details))

    async def watch_events(self, job: Job, listed: EventList, pages: EventPages) -> None:
        await listed.walk()
        limit = job.config.discovery_max_details
        await listed.read_titles(limit)
        due = event_pages.for_discovery(job.source.id, job.started_at, everything=job.force)
        await pages.check_all(due[:limit])

    async def _walk(self, job: Job, results: Results) -> None:
        familiarity = Familiarity(job.config.discovery_familiar_pages)
        resume_at = results.state.baseline_page - job.config.sweep_overlap
        async for page in results.walk(1):
            familiarity.see(page.entries)
            if not (familiarity.is_enough and results.is_newest_first):
                continue
            if results.state.baseline_done:
                return
            if resume_at > page.number + 1:
                break
        else:
            return
        # A baseline that was cut short goes on from where it got to.
        async for _ in results.walk(resume_at):
            pass
