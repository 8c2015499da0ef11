"""Discovery's way through the results: to the familiar pages, or on with an unfinished baseline."""

from datetime import UTC, datetime
from itertools import islice

from listings.crawl.property.details import Details
from listings.crawl.property.results import Results
from listings.crawl.property.site import Site
from listings.rules.paging import Familiarity
from listings.store import listings

# However often the first pages are due, a baseline gets this much further in between.
_FEWEST_PAGES_BETWEEN_LOOKS = 10


class Arrivals:
    def __init__(self, site: Site) -> None:
        self._site, self._job = site, site.job
        self._details = Details(site)
        self._details_left = self._job.config.discovery_max_details
        self._new_ids: list[int] = []

    async def find(self) -> None:
        while self._job.config.discovery_familiar_pages and await self._look():
            pass
        await self._read_details(self._new_ids)
        await self._details.finish()

    async def _look(self) -> bool:
        """True if a baseline has outlasted `check_every`, and the first pages are due again."""
        job, results = self._job, Results(self._site)
        due_again = datetime.now(UTC) + job.check_every
        reached = results.state.baseline_page
        familiarity = Familiarity(job.config.discovery_familiar_pages)
        walk, is_at_front, is_cut = results.walk(1), True, False
        while not is_cut and (page := await anext(walk, None)):
            familiarity.see(page.entries)
            if not results.is_newest_first:
                continue
            if is_at_front and familiarity.is_enough:
                if results.state.baseline_done:
                    break
                is_at_front = False
                if self._new_ids:
                    await self._read_details(results.new_ids)
                if (resume_at := reached - job.config.sweep_overlap) > page.number + 1:
                    walk = results.walk(resume_at)
            has_got_on = results.state.baseline_page >= reached + _FEWEST_PAGES_BETWEEN_LOOKS
            is_cut = has_got_on and datetime.now(UTC) >= due_again
        self._new_ids += results.new_ids
        return is_cut

    async def _read_details(self, listing_ids: list[int]) -> None:
        unread = (i for i in listing_ids if listings.get(i).detail_read_at is None)
        chosen = list(islice(unread, self._details_left))
        self._details_left -= len(chosen)
        await self._details.read_each(chosen)
