"""A source whose address is one advert, which is followed for its price and its removal."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from datetime import timedelta
from urllib.parse import urljoin

from listings.items import DISCOVERY, SWEEP, PageKind, Verdict
from listings.pipelines.followed_adverts import FollowedAdvert
from listings.pipelines.removals import Exclusions, Strike
from listings.property.paging.inputs import FormerSearchIs, WholeListRead
from listings.property.queries import listings, sightings, site_facts
from listings.runtime.budget import Purpose
from listings.runtime.download import NotFound
from listings.runtime.job import Job
from listings.runtime.problems import Problem, faults_as_problems
from listings.spiders.property.details import Details
from listings.spiders.property.result_pages import IsOneAdvert
from listings.spiders.property.search import Search
from listings.spiders.property.site_reader import Read, SiteReader
from listings.spiders.strikes import is_sound
from listings.store import pages
from listings.store.models import Listing
from listings.troubles import Part
from listings.urls import url_key

_BETWEEN_LOOKS_AT_A_REMOVED_ONE = timedelta(days=1)
# Among the facts about a site.
_HOME_PAGE = "home page"


async def watch_advert_or_search(
    site: SiteReader, watch_search: Callable[[Job, SiteReader], Awaitable[None]]
) -> None:
    """Only the page tells which of the two an address is."""
    advert = OneAdvert(site)
    if (row := advert.followed()) and not await advert.has_become_a_search(row):
        await advert.check(row)
        return
    try:
        await watch_search(site.job, site)
    except IsOneAdvert as found:
        await advert.begin(found.read)


class OneAdvert:
    def __init__(self, site: SiteReader) -> None:
        self._site, self._job, self._source = site, site.job, site.job.source.id

    def followed(self) -> Listing | None:
        if pages.snapshot(pages.results_key(self._source, 1)):
            return None
        # It notices an edited address.
        Search(self._site)
        listing_id = sightings.followed_by(self._source)
        return listings.get(listing_id) if listing_id else None

    async def begin(self, read: Read) -> None:
        job, advert = self._job, read.reading.items[0]
        job.counts.processed_pages += 1
        job.problems.note_answer(Part.SEARCH)
        # Unless it was redirected, the address that the user gave is the one known to work.
        if not read.moved and url_key(advert.url) != url_key(read.page.url):
            advert = replace(advert, url=read.page.url)
        site_facts.save_learned(job.site, _HOME_PAGE, {"answers": await self._has_home_page()})
        await job.commit(FollowedAdvert(advert))
        Search(self._site).record(WholeListRead(job.started_at), FormerSearchIs(None))
        await job.commit(Exclusions(except_for=()))
        row = self.followed()
        assert row
        await self._read(row)

    async def check(self, row: Listing) -> None:
        job = self._job
        asked_at = max(row.last_seen_at, row.detail_gone_at or row.last_seen_at)
        if row.is_removed:
            is_due = job.started_at - asked_at >= _BETWEEN_LOOKS_AT_A_REMOVED_ONE
        else:
            is_in_doubt = row.detail_gone_at or job.started_at - asked_at >= job.config.unseen_after
            is_due = job.name in (DISCOVERY, SWEEP) or bool(is_in_doubt)
        if is_due or job.force:
            await self._read(row)

    async def has_become_a_search(self, row: Listing) -> bool:
        """Some sites lead a search with one result straight to that advert."""
        job, url = self._job, self._job.target.first_url
        if job.name != SWEEP or url_key(url) == row.url_key:
            return False
        try:
            page = await job.fetch_anew(url)
            with faults_as_problems(page, url):
                kind = self._site.target.read(page, self._site.learned).kind
        except (NotFound, Problem):
            return False
        return kind is PageKind.SEARCH and url_key(page.url) == url_key(url)

    async def _read(self, row: Listing) -> None:
        job, details = self._job, Details(self._site)
        with job.spending_on(Purpose.RESULTS):
            if not await job.goes_on():
                return
            verdict = await details.check(row.id)
            await details.finish()
            if verdict is Verdict.UNKNOWN:
                job.problems.blame_the_source()
                return
            job.problems.note_answer(Part.SEARCH)
            if verdict is Verdict.ALIVE:
                sightings.mark_seen(self._source, [row.id], job.started_at)
            elif not row.is_removed and await is_sound(job, self._test_site()):
                job.counts.listings_checked += 1
                await job.commit(Strike(row.id))
        if listings.get(row.id).is_removed:
            job.problems.warn("its advert is removed: `listings remove` takes the source out")

    async def _test_site(self) -> Verdict:
        """There is no search to ask, so a home page that used to answer speaks for the site."""
        if site_facts.learned(self._job.site, _HOME_PAGE).get("answers"):
            try:
                await self._job.fetch_anew(urljoin(self._job.source.url, "/"))
            except NotFound:
                raise Problem('the site answers "gone" even for its home page') from None
        return Verdict.ALIVE

    async def _has_home_page(self) -> bool:
        try:
            await self._job.fetch_anew(urljoin(self._job.source.url, "/"))
        except (NotFound, Problem):
            return False
        return True
