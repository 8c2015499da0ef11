"""A source's result pages: reading one, and walking from one to the next."""

from collections.abc import AsyncIterator
from dataclasses import dataclass

from listings.crawl.download import NotFound, Problem
from listings.crawl.property.site import Read, Site
from listings.items import PageKind, Snapshot
from listings.pipelines.property.results import ResultPage, UnchangedResultPage
from listings.rules.paging import Baseline, Entry, repeats
from listings.store import pages, progress, runs
from listings.urls import first_page, is_sent_home, url_key

# The site's total may count adverts that it folds together or that just went.
_SHARE_OF_TOTAL_EXPECTED = 0.8
_SHARE_OF_A_FULL_PAGE = 0.8


@dataclass(frozen=True)
class Shown:
    number: int
    entries: list[Entry]
    next_url: str | None
    total: int | None
    capped: bool
    collapse: Problem | None = None


class NoSuchPage(Exception):
    """Where a result page should be, the site says that there is none."""


class Results:
    def __init__(self, site: Site) -> None:
        self._site, self._job = site, site.job
        source = self._job.source
        self.first_url = site.reader.page_url(source.url, 1) or first_page(source.url)
        self.state = progress.of_source(source.id, url_key(self.first_url))
        self._baseline_reached = self.state.baseline_page
        # Listings that this source showed for the first time in this run, in page order.
        self.new_ids: list[int] = []
        self.met_last_page = False
        self._has_collapsed = False
        self._pauses = self._job.pauses

    @property
    def is_newest_first(self) -> bool:
        return self._site.reader.is_newest_first(self.first_url, self._site.learned)

    def url_of(self, number: int) -> str | None:
        """A page's address, built or stored, so that it can be entered without walking there."""
        if number == 1:
            return self.first_url
        built = self._site.reader.page_url(self.first_url, number)
        return built or pages.result_urls(self._job.source.id).get(number)

    async def walk(self, start: int) -> AsyncIterator[Shown]:
        """Commit page after page, to the last or to a problem. The caller may stop between two."""
        url, number = self.url_of(start), start
        if url is None:
            url, number = self.first_url, 1
        stored = pages.result_urls(self._job.source.id)
        behind = {url_key(address) for n, address in stored.items() if n < number}
        first = pages.entries(pages.results_key(self._job.source.id, 1)) if number > 1 else []
        last: Shown | None = None
        while url is not None:
            if not await self._goes_on():
                return
            try:
                shown = await self._next_page(number, url, last, first)
            except Problem as problem:
                self._job.problems.note(problem, stop=problem.blocked or number == 1)
                return
            if shown is None:
                break
            if shown.collapse and not self._has_collapsed:
                self._has_collapsed = True
                self._job.problems.note_bad_reading(shown.collapse)
            behind.add(url_key(url))
            is_last = not shown.next_url or url_key(shown.next_url) in behind
            url, number, last = None if is_last else shown.next_url, number + 1, shown
            first = first or shown.entries
            self._note_progress(shown)
            if not is_last:
                yield shown
        self._note_end(last, number - 1, page_size=len(first))

    async def read(self, number: int, url: str) -> Shown:
        """Fetch and commit one page. Raises NoSuchPage or Problem."""
        key = pages.results_key(self._job.source.id, number)
        try:
            answer = await self._site.read(url, key)
        except NotFound:
            raise NoSuchPage from None
        except Problem as problem:
            raise self._job.target.with_advice(problem) from None
        if isinstance(answer, Snapshot):
            outcome = await self._job.commit(UnchangedResultPage(number=number, snapshot=answer))
            state = pages.find(key)
            assert state
            shown = Shown(number, outcome.entries, state.next_url, state.total, state.capped)
        else:
            outcome = await self._job.commit(self._record(number, url, answer))
            self._job.tally.processed_pages += 1
            found = answer.reading
            collapse = Problem.collapse(outcome.collapse, answer.page) if outcome.collapse else None
            shown = Shown(
                number, outcome.entries, found.next_url, found.total, found.capped, collapse
            )
        self._job.problems.note_answer()
        self.new_ids += [entry.listing_id for entry in outcome.entries if entry.is_new]
        return shown

    async def _goes_on(self) -> bool:
        """Jobs that had the site in the meantime may have got further, or met an edited source."""
        if not await self._job.goes_on():
            return False
        if self._pauses != self._job.pauses:
            self._pauses = self._job.pauses
            stored = progress.peek(self.state.source)
            if stored is None or stored.search != self.state.search:
                return False
            self.state = stored
        return True

    async def _next_page(
        self, number: int, url: str, last: Shown | None, first: list[Entry]
    ) -> Shown | None:
        """None when the page turns out to lie past the end."""
        if number > self._job.config.max_pages:
            raise Problem(f"the results go on past LISTINGS_MAX_PAGES, at {url}")
        try:
            shown = await self.read(number, url)
        except NoSuchPage:
            if number == 1:
                raise Problem(f"the site says that the search page {url} is gone") from None
            return None
        except Problem as problem:
            # A page without results, in words we don't know, after one that was not full.
            if problem.page and last and len(last.entries) < len(first) * _SHARE_OF_A_FULL_PAGE:
                return None
            if number > 1 and last is None and not problem.blocked:
                self._doubt_entry(problem)
            raise
        earlier = (first, last.entries if last else [])
        is_past_end = not shown.entries or any(repeats(shown.entries, page) for page in earlier)
        return None if number > 1 and is_past_end else shown

    def _doubt_entry(self, problem: Problem) -> None:
        """The page may lie past the end of a list that shrank, and coming back would never end."""
        if problem.page or runs.previous_failed(self._job.source.id, self._job.name):
            self.state.sweep_checkpoint = 0
            if not self.state.baseline_done:
                self.state.baseline_page = 0
            progress.save(self.state)

    def _record(self, number: int, url: str, read: Read) -> ResultPage:
        kind = read.reading.kind
        if kind is PageKind.GONE or is_sent_home(read.page.url, url):
            raise NoSuchPage
        if kind is PageKind.DETAIL:
            raise Problem(f"{url} is one advert, not a page of search results", page=read.page)
        if kind is not PageKind.SEARCH:
            raise Problem(f"no adverts could be read on {url}", page=read.page)
        baseline = Baseline.of_page(
            number,
            done=self.state.baseline_done,
            reached=self._baseline_reached,
            newest_first=self.is_newest_first,
        )
        return ResultPage(
            number=number,
            requested_url=url,
            reading=read.reading,
            snapshot=read.snapshot,
            baseline=baseline,
            accept_collapse=self._job.force,
        )

    def _note_progress(self, shown: Shown) -> None:
        self._job.note_page(shown.number)
        if shown.number == self.state.baseline_page + 1 and not self.state.baseline_done:
            self.state.baseline_page = shown.number
            progress.save(self.state)
        if shown.capped:
            self._warn_of_cap()

    def _note_end(self, last: Shown | None, last_number: int, page_size: int) -> None:
        self.met_last_page = True
        if self._has_collapsed and last_number == 1:
            return
        # The page after the last keeps its hash, since some sites link to it for ever.
        pages.forget_results_after(self._job.source.id, last_number + 1)
        state = self.state
        has_read_all = state.baseline_done or last_number <= state.baseline_page
        if has_read_all and state.baseline_page:
            # An end that the last page did not announce may be a fault, with old adverts past it.
            is_certain = last is not None and last.next_url is None
            state.baseline_page = 0 if is_certain else max(last_number, state.baseline_page)
            state.baseline_done = True
            progress.save(state)
        room = last_number * page_size
        if last and last.total and room < last.total * _SHARE_OF_TOTAL_EXPECTED:
            self._warn_of_cap()

    def _warn_of_cap(self) -> None:
        self._job.problems.warn(
            "this search has more results than the site will show, so some are never seen: "
            "narrow the search, or split it into several sources"
        )
