"""Finds out whether what has not been seen for a while is gone."""

from listings.crawl.job import Job
from listings.crawl.property.details import Details, Verdict
from listings.crawl.property.site import Site
from listings.crawl.property.strikes import Strikes
from listings.spiders.base import JobSpider
from listings.store import due


class VerificationSpider(JobSpider):
    name = "verification"

    async def watch_listings(self, job: Job, site: Site) -> None:
        details = Details(site)
        strikes = Strikes(site, details)
        now, config = job.started_at, job.config
        unseen = due.for_verification(
            job.source.id, now - config.unseen_after, now, config.verification_max
        )
        for listing_id in unseen:
            if job.stopped:
                break
            job.tally.listings_checked += 1
            if await details.check(listing_id) is Verdict.GONE:
                await strikes.suspect(listing_id)
        await strikes.settle()
