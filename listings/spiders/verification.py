"""Finds out whether what has not been seen for a while is gone."""

from datetime import datetime

from listings.crawl.events.lists import EventList
from listings.crawl.events.pages import EventPages
from listings.crawl.job import Job
from listings.crawl.property.details import Details
from listings.crawl.property.results import NoSuchPage, Results
from listings.crawl.property.site import Site
from listings.crawl.strikes import verify
from listings.items import Verdict
from listings.pipelines.events.checks import PageStrike
from listings.pipelines.property.details import Strike
from listings.spiders.base import JobSpider
from listings.store import due, event_pages


class VerificationSpider(JobSpider):
    name = "verification"

    async def watch_listings(self, job: Job, site: Site) -> None:
        details = Details(site)

        async def test_site(suspects: list[int]) -> Verdict:
            """Two requests: the search page, and a listing that is on it now."""
            results = Results(site)
            try:
                shown = await results.read(1, results.first_url)
            except NoSuchPage:
                return Verdict.GONE
            entries = shown.entries
            if shown.collapse and not entries:
                raise shown.collapse
            if any(entry.listing_id in suspects for entry in entries):
                return Verdict.GONE
            organic_first = [e.listing_id for e in sorted(entries, key=lambda e: e.promoted)]
            return await details.check(due.soundest(organic_first)) if entries else Verdict.ALIVE

        unseen = due.for_verification(job.source.id, *_limits(job))
        await verify(job, unseen, check=details.check, test_site=test_site, strike=Strike)
        await details.finish()

    async def watch_events(self, job: Job, listed: EventList, pages: EventPages) -> None:
        unseen = event_pages.for_verification(job.source.id, *_limits(job))
        await verify(job, unseen, check=pages.check, test_site=listed.test_site, strike=PageStrike)


def _limits(job: Job) -> tuple[datetime, datetime, int]:
    return job.started_at - job.config.unseen_after, job.started_at, job.config.verification_max
