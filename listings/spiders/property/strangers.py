"""Refusing results that are not the search's own, as when a site has dropped its filters."""

import shlex
from itertools import groupby

from listings.items import Advert
from listings.property.newness import Newness
from listings.property.paging.state import PagingState
from listings.property.queries import listings
from listings.property.queries.identity import KnownListings
from listings.property.search_filters import (
    FAR_LONGER,
    FEWEST_STRANGERS,
    broken_filter,
    has_swollen,
)
from listings.runtime.problems import Problem
from listings.spiders.property.previews import Preview, Previews
from listings.spiders.property.site_reader import Read, SiteReader
from listings.store import pages

_LISTINGS_COMPARED = 200
_PAGES_AHEAD = 20


class Strangers:
    """For one pass through a list."""

    def __init__(self, site: SiteReader, previews: Previews, state: PagingState) -> None:
        self._job, self._previews, self._scope = site.job, previews, state.source
        self._usual_total = state.total or 0
        self._has_looked_ahead = False
        # The user has forced the run, so the results are a new baseline.
        self.are_accepted = False

    async def refuse(
        self,
        state: PagingState,
        read: Read,
        known: KnownListings,
        newness: Newness,
        is_ordered: bool,
    ) -> None:
        """Raises Problem. For a page with many unknown cards, which a burst also brings."""
        job = self._job
        # Another reader may give every advert another id.
        if self.are_accepted or pages.has_other_reader(self._scope, job.reader_tag):
            return
        page = Preview.of(read.page.url, read.reading, known)
        if sign := await self._sign(state, page, newness, is_ordered):
            self.are_accepted = job.force
            if not job.force:
                raise Problem(
                    f"{page.url} does not show this search's results: {sign}. None of them was "
                    "stored. If that lasts, open the search in a browser. Correct its address, or "
                    f"accept it with `listings run --source {shlex.quote(job.source.id)} --force`",
                    page=read.page,
                )

    async def _sign(
        self, state: PagingState, page: Preview, newness: Newness, is_ordered: bool
    ) -> str | None:
        url, shown = str(state.url), pages.entries_in_order(self._scope)
        usual, total = max(self._usual_total, len(shown)), page.reading.total
        own = [listings.advert_of(row) for row in listings.get_all(shown[:_LISTINGS_COMPARED])]
        strangers: list[Advert] = page.unknown
        if sign := broken_filter(url, own, strangers, total, usual):
            return sign
        is_mostly_unknown = len(strangers) * 2 >= max(len(page.known), FEWEST_STRANGERS)
        may_have_swollen = has_swollen(total, usual, FAR_LONGER) or not (total or state.is_capped)
        if self._has_looked_ahead or not (is_mostly_unknown and may_have_swollen):
            return None
        # A burst is all new, and ends where the list goes on as it did.
        self._has_looked_ahead, are_known = True, page.organic
        ahead = self._previews.starting_at(page.reading.next_url, _PAGES_AHEAD)
        while True:
            size, order = total or len(are_known), are_known if is_ordered else []
            is_swollen = has_swollen(size, usual, FAR_LONGER)
            if is_swollen and (sign := _unlike_a_burst(strangers, order, newness)):
                return f"it has {size:,} results where it had {usual:,}, {sign}"
            later = await anext(ahead, None)
            if not (later and later.unknown):
                return broken_filter(url, own, strangers, total, usual)
            strangers, are_known = strangers + later.unknown, are_known + later.organic


def _unlike_a_burst(strangers: list[Advert], are_known: list[bool], newness: Newness) -> str | None:
    if newness.count_overlooked(strangers) * 3 >= len(strangers):
        return "and many are not new"
    gaps = sum(not is_known for is_known, _ in groupby(are_known))
    is_scattered = gaps >= FEWEST_STRANGERS and not all(map(newness.is_certainly_new, strangers))
    return "scattered among its own" if is_scattered else None
