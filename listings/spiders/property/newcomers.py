"""The unknown cards of one pass through a list: gathering what `property.newness` decides by."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import cached_property

from listings.items import Advert, Reading
from listings.property.known_list import KnownList
from listings.property.newness import NEW_FOR, Coverage, Newness, Place
from listings.property.paging import Baseline
from listings.property.paging.state import PagingState
from listings.property.queries import progress, sightings
from listings.property.queries.identity import KnownListings
from listings.property.search_filters import FEWEST_STRANGERS, LONGER, has_swollen
from listings.spiders.property.former_search import FormerSearch
from listings.spiders.property.previews import Previews
from listings.spiders.property.site_reader import Read, SiteReader
from listings.spiders.property.strangers import Strangers
from listings.store import pages

_PAGES_AHEAD = 5
# New adverts may fill so many pages between two first-page checks.
_PAGES_OF_NEW_ADVERTS = 5


class Newcomers:
    def __init__(self, site: SiteReader, former: FormerSearch, state: PagingState) -> None:
        self._site, self._job, self._former, self._scope = site, site.job, former, state.source
        self._previews = Previews(site)
        # As they were before this pass.
        self.baseline_reached, self._usual_total = state.baseline_page, state.total
        self._is_below_known = self._has_met_old = False
        self._strangers = Strangers(site, self._previews, state)
        self._known = KnownList(
            lambda: sightings.in_list_order(self._scope, datetime.now(UTC) - NEW_FOR)
        )

    def note_known(self) -> None:
        """For pages that were skipped, or that the pass started below."""
        self._is_below_known = True

    async def already_there(
        self, state: PagingState, number: int, read: Read, known: KnownListings, *, is_resumed: bool
    ) -> frozenset[str]:
        """The addresses of the unknown cards that are no news. Raises Problem for another list."""
        reading, cards = read.reading, read.reading.items
        are_known = [bool(known.shown_before(card)) for card in cards]
        anchors = [
            is_known and not c.promoted for c, is_known in zip(cards, are_known, strict=True)
        ]
        top = 0 if self._is_below_known else [*anchors, True].index(True)
        self._is_below_known |= any(anchors)
        if all(are_known):
            return frozenset()
        unknown = {i: card for i, card in enumerate(cards) if not are_known[i]}
        coverage = replace(self._coverage(state), total=reading.total)
        newness = Newness(coverage, self._known, cards, are_known)
        unread_from = self._unread_from(state, number, anchors, is_resumed)
        is_longer = has_swollen(reading.total, self._usual_total or 0, LONGER)
        if unread_from and (len(unknown) >= FEWEST_STRANGERS or is_longer):
            await self._strangers.refuse(state, read, known, newness, coverage.is_newest_first)
            unread_from = 0 if self._strangers.are_accepted else unread_from
        bottom = max(top, Baseline.DEEP_TAIL.starts_at(anchors))
        trailing = [c for i, c in unknown.items() if bottom <= i < unread_from and not c.promoted]
        is_end = False
        if not all(map(newness.is_certainly_new, trailing)):
            is_end, has_grown = await self._is_end(coverage, number, reading)
            coverage = replace(coverage, has_grown=has_grown)
        if any(position >= unread_from for position in unknown):
            coverage = replace(coverage, former_news=await self._former.news())

        def place(position: int) -> Place:
            if position >= unread_from:
                return Place.UNREAD
            if position < top:
                return Place.TOP
            return Place.END if is_end and position >= bottom else Place.INSIDE

        placed = [(card, place(position)) for position, card in unknown.items()]
        old = Newness(coverage, self._known, cards, are_known).already_there(placed)
        self._has_met_old |= len(old) >= FEWEST_STRANGERS
        return frozenset(card.url for card in old)

    def _coverage(self, state: PagingState) -> Coverage:
        now, url, search = datetime.now(UTC), str(state.url), self._search
        is_edited = search.former_url is not None
        last_read_at = search.watched_since if is_edited else search.first_page_read_at
        return Coverage(
            url=url,
            watched_since=min(search.watched_since or now, now),
            last_read_at=min(last_read_at or now, now),
            last_pass_at=search.last_pass_at or now,
            now=now,
            is_newest_first=self._site.reader.is_newest_first(url, self._site.learned),
            is_cut_off=not (state.shows_all or state.was_whole or self._knows_all(state)),
            was_always_empty=self._was_always_empty,
            has_unseen=state.unseen > 0,
            has_met_old=self._has_met_old,
        )

    def _knows_all(self, state: PagingState) -> bool:
        """A search that has outgrown its cap, or was watched for long, hides no unknown advert."""
        total = None if state.is_slice else state.total
        return bool(total and total > (state.cut_at or total) and self._on_offer >= total)

    @cached_property
    def _on_offer(self) -> int:
        return sightings.count_on_offer(self._job.source.id)

    @cached_property
    def _search(self) -> PagingState:
        search = progress.peek(self._job.source.id)
        assert search
        return search

    @cached_property
    def _was_always_empty(self) -> bool:
        return not sightings.exist(self._job.source.id)

    def _unread_from(
        self, state: PagingState, number: int, anchors: Sequence[bool], is_resumed: bool
    ) -> int:
        baseline = Baseline.of_page(
            number,
            done=state.baseline_done,
            reached=self.baseline_reached,
            newest_first=self._site.reader.is_newest_first(str(state.url), self._site.learned),
            is_resumed=is_resumed,
        )
        return baseline.starts_at(anchors)

    async def _is_end(
        self, coverage: Coverage, number: int, reading: Reading[Advert]
    ) -> tuple[bool, bool]:
        """Whether no known advert follows this page, and whether the list is then longer."""
        is_last_but_one = pages.find(pages.results_key(self._scope, number + 2)) is None
        if coverage.is_cut_off and is_last_but_one and number > _PAGES_OF_NEW_ADVERTS:
            return True, False
        if not coverage.is_newest_first:
            return number > 1 and reading.next_url is None, False
        async for preview in self._previews.starting_at(reading.next_url, _PAGES_AHEAD):
            if preview.reading.items in ((), reading.items):
                reading = replace(reading, next_url=None)
                break
            if any(preview.organic):
                return False, False
            number, reading = number + 1, preview.reading
        had = len(pages.entries(pages.results_key(self._scope, number)))
        return reading.next_url is None, len(reading.items) > had
