"""Discovery by the fixed numbers, where the first pages and an unfinished baseline take turns."""

from datetime import UTC, datetime

from listings.property.paging.rules import FEWEST_PAGES_BETWEEN_CHECKS, FamiliarPages
from listings.runtime.job import Job
from listings.spiders.property.search import Search


class FirstPages:
    def __init__(self, job: Job, search: Search) -> None:
        self._job, self._search = job, search
        self._checked_at, self._pages_since_check = datetime.now(UTC), 0

    async def check(self) -> bool:
        """From page 1 to the familiar pages. False if a baseline has to go on from further down."""
        is_done = await self._read()
        if is_done and self._job.problems.are_none:
            self._search.note_check(None)
        return is_done

    async def _read(self) -> bool:
        search, config = self._search, self._job.config
        self._checked_at, self._pages_since_check = datetime.now(UTC), 0
        results = search.results()
        unfinished = results.state.unfinished_check_page
        familiar = FamiliarPages(config.discovery_familiar_pages, unfinished)
        reached, was_split = results.state.baseline_page, results.state.is_split
        async for page in search.read_from(results, 1):
            familiar.see(page.entries)
            if results.is_past_baseline:
                search.note_check(page)
            self._pages_since_check += page.number > reached
            state = results.state
            is_newly_split = state.is_split and not was_split
            if is_newly_split and (search.has_unordered_slices or not state.baseline_done):
                return False
            if results.met_last_page or not search.is_newest_first:
                continue
            if familiar.are_enough and (state.baseline_done or state.is_split):
                return state.baseline_done
            can_skip = familiar.are_enough and reached - config.sweep_overlap > page.number + 1
            if can_skip or (self._are_due and not state.baseline_done):
                return False
        search.note_if_all_read(results, self._checked_at)
        return True

    async def read_baseline_until_due(self) -> bool:
        """True if it has outlasted `check_every`, and the first pages are due again."""
        if self._are_due:
            return True
        async for results, _ in self._search.continue_pass(only_baseline=True):
            self._pages_since_check += 1
            if self._are_due and not results.met_last_page:
                return True
        return False

    @property
    def _are_due(self) -> bool:
        least = FEWEST_PAGES_BETWEEN_CHECKS + self._job.config.sweep_overlap
        is_time = datetime.now(UTC) - self._checked_at >= self._job.check_every
        return is_time and self._pages_since_check >= least
