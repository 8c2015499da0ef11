"""Strikes, given only once the site has shown that its "gone" can be believed."""

from listings.crawl.download import Problem
from listings.crawl.property.details import Details, Verdict
from listings.crawl.property.results import NoSuchPage, Results
from listings.crawl.property.site import Site
from listings.pipelines.details import Strike

# The test comes last, where it also catches a site that broke during the run, unless this many
# pile up: then a broken site is spared the rest, and a run that is later blocked keeps its work.
_MOST_SUSPECTS = 25


class Strikes:
    def __init__(self, site: Site, details: Details) -> None:
        self._site, self._job, self._details = site, site.job, details
        self._suspects: list[int] = []
        self._site_is_sound = False

    async def suspect(self, listing_id: int) -> None:
        self._suspects.append(listing_id)
        if len(self._suspects) >= _MOST_SUSPECTS:
            await self.settle()

    async def settle(self) -> None:
        if self._suspects and not self._site_is_sound and not self._job.stopped:
            try:
                await self._test_site()
                self._site_is_sound = True
            except Problem as problem:
                message = f"nothing was struck, because {problem}"
                self._job.note_problem(Problem(message, problem.blocked, final=True))
        while self._suspects and self._site_is_sound:
            needed = self._job.config.strikes
            await self._job.commit(Strike(listing_id=self._suspects.pop(0), strikes_needed=needed))

    async def _test_site(self) -> None:
        """Two requests: the search page, and a listing that is on it now."""
        results = Results(self._site)
        try:
            shown = await results.read(1, results.first_url)
        except NoSuchPage:
            raise Problem('the site answers "gone" even for its search page') from None
        if not shown.entries:
            return
        witness = min(shown.entries, key=lambda entry: entry.promoted).listing_id
        is_contradicted = any(entry.listing_id in self._suspects for entry in shown.entries)
        verdict = Verdict.GONE if is_contradicted else await self._details.check(witness)
        if verdict is Verdict.GONE:
            raise Problem('the site answers "gone" even for a listing on its search page')
        if verdict is Verdict.UNKNOWN:
            raise Problem("a listing on the site's search page could not be read either")
