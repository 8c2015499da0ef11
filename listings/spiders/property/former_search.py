"""What a source's address showed before it was edited, and would show now.

One last look at it tells what it was about to report, and what the new address excludes.
"""

from listings.pipelines.removals import Exclusions
from listings.property.advert_checks import is_same_stock
from listings.property.newness import identity
from listings.property.paging.inputs import FormerSearchIs
from listings.property.paging.state import PagingState
from listings.property.queries import departures, listings, moves, progress, sightings
from listings.property.search_filters import is_priced_outside
from listings.runtime.download import NotFound
from listings.runtime.problems import Problem
from listings.spiders.property.previews import Preview, Previews
from listings.spiders.property.site_reader import Read, SiteReader
from listings.store import pages
from listings.store.database import transaction
from listings.urls import on_host_of, site_of, url_key

_MOST_PAGES = 50
_LISTINGS_COMPARED = 500


class FormerSearch:
    def __init__(self, site: SiteReader, state: PagingState) -> None:
        self._site, self._job, self._url = site, site.job, state.former_url
        # Under a budget a baseline takes many runs, and only the first can afford the look.
        self._may_look = not (state.baseline_page and site.job.budget)
        self._previews = Previews(site)

    async def news(self) -> set[str] | None:
        """Its unknown adverts, by id or address. None unless the search has just been edited."""
        if self._url is None:
            return None
        found: set[str] = set()
        url = self._url_to_ask if self._may_look else None
        async for preview in self._previews.starting_at(url, _MOST_PAGES):
            found.update(identity(card) for card in preview.unknown if not card.bumped)
        return found

    async def follow_move(self, state: PagingState, read: Read) -> None:
        """If its site now lives at the new address's host, its listings go along."""
        job, old_url = self._job, self._url
        if not old_url or self._url_to_ask:
            return
        old_site = moves.current(site_of(old_url))
        if not is_same_stock(moves.matching(old_site, read.reading.items), read.reading.items):
            return
        try:
            url = (await job.fetch_anew(old_url, as_source=True)).url
        except (NotFound, Problem):
            url = on_host_of(read.page.url, old_url)
        # Otherwise it still answers by itself, and the two only share their adverts.
        if site_of(url) == job.site:
            with transaction():
                moves.move(old_site, read.page.url)
                progress.record(state, FormerSearchIs(url))
                if url_key(url) == url_key(str(state.url)):
                    # It is the same search, which excludes nothing.
                    sightings.readmit(job.source.id, departures.excluded(job.source.id))
            self._url = url

    async def settle(self) -> None:
        """Once the new address has been read through, what it did not show has left the search.

        But what the former one has lost too may have been removed, and is checked as usual.
        """
        job = self._job
        state = progress.peek(job.source.id)
        if not (state and state.former_url is not None and state.baseline_done):
            return
        shown = listings.get_all(pages.entries_in_order(job.source.id)[:_LISTINGS_COMPARED])
        adverts = list(map(listings.advert_of, shown))
        in_range = {
            row.id
            for row in listings.get_all(departures.excluded(job.source.id))
            if row.site == job.site
            and not is_priced_outside(listings.advert_of(row), job.source.url, adverts)
        }
        seen: list[Preview] = []
        if in_range:
            seen = [
                page async for page in self._previews.starting_at(self._url_to_ask, _MOST_PAGES)
            ]
        is_whole = bool(seen) and not (seen[-1].reading.next_url and seen[-1].reading.items)
        lost = in_range.difference(*(page.known for page in seen)) if is_whole else set()
        await job.commit(Exclusions(except_for=lost))
        progress.record(state, FormerSearchIs(None))

    @property
    def _url_to_ask(self) -> str | None:
        """Another site is not asked: its lock and its rules are not this run's."""
        return (
            self._url if self._url and moves.current(site_of(self._url)) == self._job.site else None
        )
