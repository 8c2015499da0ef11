"""Finds what is new."""

from listings.crawl.job import Job
from listings.crawl.property.details import Details
from listings.crawl.property.results import Results
from listings.crawl.property.site import Site
from listings.rules.paging import Familiarity
from listings.spiders.base import JobSpider
from listings.store import listings


class DiscoverySpider(JobSpider):
    name = "discovery"

    async def watch_listings(self, job: Job, site: Site) -> None:
        results = Results(site)
        if job.config.discovery_familiar_pages:
            await self._walk(job, results)
        unread = (i for i in results.new_ids if listings.get(i).detail_read_at is None)
        limit = range(job.config.discovery_max_details)
        await Details(site).read_all(i for _, i in zip(limit, unread, strict=False))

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
