"""The unknown cards of one pass through a list: gathering what `property.newness` decides by."""

import shlex
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import cached_property
from itertools import groupby

from listings.items import Advert, Reading
from listings.property.newness import NEW_FOR, Coverage, KnownList, Newness, Place
from listings.property.paging import Baseline
from listings.property.paging.state import PagingState
from listings.property.queries import listings, progress, sightings
from listings.property.queries.identity import KnownListings
from listings.property.search_filters import (
    FAR_LONGER,
    FEWEST_STRANGERS,
    LONGER,
    broken_filter,
    has_swollen,
)
from listings.runtime.problems import Problem
from listings.spiders.property.former_search import FormerSearch
from listings.spiders.property.previews import Preview, Previews
from listings.spiders.property.site_reader import Read, SiteReader
from listings.store import pages

_PAGES_AHEAD = 5
# New adverts may fill so many pages between two first-page checks.
_PAGES_OF_NEW_ADVERTS = 5
_LISTINGS_COMPARED = 200


class Newcomers:
    def __init__(self, site: SiteReader, former: FormerSearch, state: PagingState) -> None:
        self._site, self._job, self._former, self._scope = site, site.job, former, state.source
        self._previews = Previews(site)
        # As they were before this pass.
        self.baseline_reached, self._usual_total = state.baseline_page, state.total
        self._is_below_known = self._has_met_old = self._is_accepted = False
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
            await self._refuse_strangers(state, read, are_known, newness)
            unread_from = 0 if self._is_accepted else unread_from
        bottom = max(top, Baseline.DEEP_TAIL.starts_at(anchors))
        trailing = [c for i, c in unknown.items() if bottom <= i < unread_from and not c.promoted]
        is_end = False
        if not all(map(newness.is_certainly_new, trailing)):
            is_end, has_grown = await self._is_end(coverage, number, reading)
            coverage = replace(coverage, has_grown=has_grown)
        if self._is_accepted or any(position >= unread_from for position in unknown):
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
        last_read_at = min(search.first_page_read_at or now, now)
        return Coverage(
            url=url,
            since=max(min(search.watched_since or now, now), last_read_at - NEW_FOR),
            now=now,
            is_newest_first=self._site.reader.is_newest_first(url, self._site.learned),
            is_cut_off=not (state.shows_all or state.was_whole),
            was_always_empty=self._was_always_empty,
            has_unseen=state.unseen > 0,
            has_met_old=self._has_met_old,
        )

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
            if any(_organic(preview)):
                return False, False
            number, reading = number + 1, preview.reading
        had = len(pages.entries(pages.results_key(self._scope, number)))
        return reading.next_url is None, len(reading.items) > had

    async def _refuse_strangers(
        self, state: PagingState, read: Read, are_known: list[bool], newness: Newness
    ) -> None:
        """For a page with many unknown cards, which a burst of new adverts also brings."""
        job = self._job
        # Another reader may give every advert another id.
        if self._is_accepted or pages.has_other_reader(self._scope, job.reader_tag):
            return
        first = Preview(read.page.url, read.reading, [1 if known else None for known in are_known])
        if sign := await self._sign_of_another_list(state, first, newness):
            self._is_accepted = job.force
            if not job.force:
                raise Problem(
                    f"{read.page.url} does not show this search's results: {sign}. Nothing of "
                    "them was stored. If that lasts, check the search in a browser, and correct "
                    f"its address or accept it with `listings run --source "
                    f"{shlex.quote(job.source.id)} --force`",
                    page=read.page,
                )

    async def _sign_of_another_list(
        self, state: PagingState, first: Preview, newness: Newness
    ) -> str | None:
        shown = pages.entries_in_order(self._scope)
        usual, total = max(self._usual_total or 0, len(shown)), first.reading.total
        known = [listings.advert_of(row) for row in listings.get_all(shown[:_LISTINGS_COMPARED])]
        strangers = _unknown([first])
        if sign := broken_filter(str(state.url), known, strangers, total, usual):
            return sign
        is_mostly_unknown = len(strangers) * 2 >= max(len(first.known), FEWEST_STRANGERS)
        may_have_swollen = has_swollen(total, usual, FAR_LONGER) or not (total or state.is_capped)
        if not (is_mostly_unknown and may_have_swollen):
            return None
        ahead = self._previews.starting_at(first.reading.next_url, _PAGES_AHEAD)
        seen = [first, *[preview async for preview in ahead]]
        strangers, organic = _unknown(seen), [k for page in seen for k in _organic(page)]
        if not has_swollen(total or len(organic), usual, FAR_LONGER):
            return None
        size = f"it has {total or len(organic):,} results where it had {usual:,}"
        if sum(map(newness.is_old, strangers)) * 3 >= len(strangers):
            return f"{size}, and many are old"
        gaps = sum(not is_known for is_known, _ in groupby(organic))
        is_scattered = gaps >= FEWEST_STRANGERS and not all(
            map(newness.is_certainly_new, strangers)
        )
        is_ordered = self._coverage(state).is_newest_first
        return f"{size}, scattered among its own" if is_scattered and is_ordered else None


def _organic(preview: Preview) -> list[bool]:
    """For each card but the paid ones, whether it is known."""
    pairs = zip(preview.reading.items, preview.known, strict=True)
    return [known is not None for card, known in pairs if not card.promoted]


def _unknown(previews: Sequence[Preview]) -> list[Advert]:
    pairs = (pair for p in previews for pair in zip(p.reading.items, p.known, strict=True))
    return [card for card, known in pairs if known is None and not card.promoted]
