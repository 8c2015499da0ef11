"""Finds what is new."""

from typing import TYPE_CHECKING

from listings.crawl.job import Job
from listings.crawl.property.arrivals import Arrivals
from listings.crawl.property.planned import Planned
from listings.crawl.property.site import Site
from listings.rules.budget import Purpose
from listings.spiders.base import JobSpider
from listings.store import event_pages

if TYPE_CHECKING:
    from listings.crawl.events.lists import EventList
    from listings.crawl.events.pages import EventPages


class DiscoverySpider(JobSpider):
    name = "discovery"

    async def watch_listings(self, job: Job, site: Site) -> None:
        if job.purse and job.is_planned:
            await Planned(site, job.purse).discover()
        else:
            await Arrivals(site).find()

    async def watch_events(self, job: Job, listed: "EventList", pages: "EventPages") -> None:
        await listed.walk()
        limit = job.config.discovery_max_details
        with job.spending_on(Purpose.ARRIVALS):
            await listed.read_titles(limit)
            due = event_pages.for_discovery(job.source.id, job.started_at, everything=job.force)
            await pages.check_all(due[:limit])
