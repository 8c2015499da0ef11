"""The result pages of a search or of one slice: fetching those that `paging` asks for."""

from collections.abc import AsyncIterator

from listings.items import CONFIRMATIONS, PageKind, Snapshot
from listings.pipelines.context import Outcome
from listings.pipelines.redesigns import yield_collapsed
from listings.pipelines.result_pages import ResultPage, UnchangedResultPage
from listings.property.paging.inputs import (
    Input,
    Learned,
    MorePagesFound,
    PageFailed,
    PageMissing,
    PageShown,
)
from listings.property.paging.rules import count_unseen, repeats
from listings.property.paging.state import Fetch, PageSummary, PagingState, Stop
from listings.property.queries import progress
from listings.property.queries.identity import KnownListings
from listings.property.rereading import Contents
from listings.runtime.download import NotFound
from listings.runtime.problems import Problem
from listings.spiders.property.doubtful_cards import DoubtfulCards
from listings.spiders.property.former_search import FormerSearch
from listings.spiders.property.newcomers import Newcomers
from listings.spiders.property.site_reader import Read, SiteReader
from listings.store import pages, runs
from listings.store.database import transaction
from listings.troubles import Cause, Part
from listings.urls import is_sent_home, url_key


class IsOneAdvert(Exception):
    """The source's address, which has never shown a search."""

    def __init__(self, read: Read) -> None:
        self.read = read


class Results:
    def __init__(self, site: SiteReader, former: FormerSearch, state: PagingState) -> None:
        self._site, self._job, self._former, self.state = site, site.job, former, state
        self.scope, self.first_url = state.source, str(state.url)
        # As it was before these pages.
        self.is_past_baseline = state.baseline_done
        self._newcomers, self._doubtful = Newcomers(site, former, state), DoubtfulCards(site)
        # If it was read and not skipped.
        self.first_page: Read | None = None
        self.step: Fetch | Stop | None = None
        self.has_collapsed = False
        self._entered_at = 1
        self._pauses = self._job.pauses

    @property
    def is_newest_first(self) -> bool:
        return self._site.reader.is_newest_first(self.first_url, self._site.learned)

    @property
    def baseline_reached(self) -> int:
        return self._newcomers.baseline_reached

    @property
    def met_last_page(self) -> bool:
        return self.step in (Stop.LAST_PAGE, Stop.PAST_THE_END, Stop.NO_SUCH_SLICE)

    def record(self, happened: Input) -> None:
        is_cap_known = self.state.is_capped and self.is_past_baseline
        with transaction(within_host=True):
            self.state, step, _, met_cap = progress.record(self.state, happened)
            if met_cap and not is_cap_known and self.first_page is None:
                # The narrower searches are to be found on it.
                pages.forget(pages.results_key(self.scope, 1))
        self.step = step or self.step

    async def read_from(self, start: int) -> AsyncIterator[PageSummary]:
        """Commit page after page, to the last or to a problem. The caller may stop after any."""
        self.step = self._entry(start)
        self._entered_at = self.step.number
        if self._entered_at > 1:
            self._newcomers.note_known()
        while isinstance(fetch := self.step, Fetch):
            if not await self._goes_on():
                self.step = Stop.HELD_BACK
            elif page := await self._follow(fetch):
                yield page

    async def read_first(self) -> PageSummary | None:
        """None if the site says that the search is gone. Raises Problem."""
        try:
            page, collapse = await self._read(1, self.first_url)
        except NotFound:
            return None
        if collapse and not page.entries:
            raise collapse
        return page

    def _entry(self, number: int) -> Fetch:
        """By a built or stored address. Without either, page 1 is the only way in."""
        stored, reader = pages.result_urls(self.scope), self._site.reader
        url = number > 1 and (reader.page_url(self.first_url, number) or stored.get(number))
        number = number if url else 1
        return Fetch(
            number=number,
            url=url or self.first_url,
            cap=reader.result_cap,
            visited=frozenset(url_key(address) for n, address in stored.items() if n < number),
            first_entries=pages.entries(pages.results_key(self.scope, 1)) if url else (),
            has_collapsed=self.has_collapsed,
        )

    async def _goes_on(self) -> bool:
        """Jobs that had the site in the meantime may have got further, or met an edited source."""
        if not await self._job.goes_on():
            return False
        if self._pauses != self._job.pauses:
            self._pauses = self._job.pauses
            stored = progress.peek(self.scope)
            if stored is None or stored.search != self.state.search:
                return False
            self.state = stored
        return True

    async def _follow(self, fetch: Fetch) -> PageSummary | None:
        """The page is committed before the state moves on. None if it is not one of the list's."""
        job, page, first = self._job, None, None
        is_allowed = fetch.number <= job.config.max_pages
        try:
            if not is_allowed:
                message = f"the results go on past LISTINGS_MAX_PAGES, at {fetch.url}"
                raise Problem(message, cause=Cause.SET_UP)
            page, collapse = await self._read(fetch.number, fetch.url)
            if self._entered_at > 1 and repeats(page.entries, fetch.first_entries):
                # Since page 1 was stored, new adverts may have pushed its own down to here.
                first = await self.read_first()
        except NotFound:
            gone = Problem(
                f"the site says that the search page {fetch.url} is gone", cause=Cause.GONE
            )
            self._stop(PageMissing(fetch), gone)
            return None
        except Problem as problem:
            failure = PageFailed(
                fetch,
                is_blocked=problem.blocked,
                is_forbidden=bool(problem.refused_url),
                is_unreadable=problem.page is not None,
                is_at_fault=is_allowed and page is None,
                last_run_failed=runs.previous_failed(job.source.id, job.name),
                is_planned=job.is_planned,
            )
            self._stop(failure, problem)
            return None
        self.record(PageShown(fetch, page, first.entries if first else None))
        if self.met_last_page and not (self.has_collapsed or collapse):
            self._count_unseen()
        if self.step is Stop.PAST_THE_END:
            return None
        if collapse and not self.has_collapsed:
            self.has_collapsed = True
            job.problems.note_bad_reading(collapse, Part.of_page(fetch.number))
        job.note_page(page.number)
        return page

    def _count_unseen(self) -> None:
        state = self.state
        if state.is_split or (self.is_past_baseline and not state.unseen):
            return
        slots, distinct = pages.count_cards(self.scope)
        total = None if state.is_capped else state.total
        before = state.unseen if self.is_past_baseline else None
        self.record(Learned(unseen=count_unseen(slots, distinct, total, before)))

    def _stop(self, happened: PageMissing | PageFailed, problem: Problem) -> None:
        """It is no problem if it only marks the end of the list."""
        self.record(happened)
        if not self.met_last_page:
            is_final = problem.blocked or self.step is Stop.SEARCH_FAILED
            self._job.problems.note(problem, Part.of_page(happened.fetch.number), stop=is_final)

    async def _read(self, number: int, url: str) -> tuple[PageSummary, Problem | None]:
        """Fetch and commit one page, and say if it collapsed. Raises NotFound or Problem."""
        job, key, collapse = self._job, pages.results_key(self.scope, number), None
        answer = await self._ask(url, key)
        if self._is_doubtfully_short(number, answer):
            answer = await self._ask(url, key, is_repeated=True)
        outcome = None
        for left in reversed(range(CONFIRMATIONS + 1)):
            if isinstance(answer, Snapshot):
                break
            if outcome := await self._commit(number, url, answer, may_doubt=left > 0):
                break
            answer = await self._ask(url, key, is_repeated=True)
        if isinstance(answer, Snapshot):
            unchanged = UnchangedResultPage(scope=self.scope, number=number, snapshot=answer)
            outcome = await job.commit(unchanged)
            self._site.redesign_check.count_unchanged(PageKind.SEARCH, len(outcome.entries))
            if outcome.entries:
                self._newcomers.note_known()
            stored = pages.find(key)
            assert stored
            paging = stored.next_url, stored.total, stored.capped
        else:
            assert outcome
            job.counts.processed_pages += 1
            paging = answer.reading.next_url, answer.reading.total, answer.reading.capped
            self.first_page = answer if number == 1 else self.first_page
            collapse = Problem.collapse(outcome.collapse, answer.page) if outcome.collapse else None
        job.problems.note_answer(Part.of_page(number))
        return PageSummary(number, outcome.entries, *paging, bool(collapse)), collapse

    async def _ask(self, url: str, key: str, *, is_repeated: bool = False) -> Read | Snapshot:
        try:
            return await self._site.read(url, key, is_repeated=is_repeated)
        except Problem as problem:
            raise self._job.target.with_advice(problem) from None

    def _is_doubtfully_short(self, number: int, answer: Read | Snapshot) -> bool:
        """A passing "0 results" looks just like a lasting one."""
        if isinstance(answer, Snapshot) or answer.reading.kind is not PageKind.SEARCH:
            return False
        reading, stored = answer.reading, pages.find(pages.results_key(self.scope, number))
        had = len(pages.entries(stored.key)) if stored else 0
        if number == 1:
            is_first_sight = stored is None and not self.state.is_slice
            is_empty = not reading.items and (had > 0 or is_first_sight)
            return is_empty or yield_collapsed(len(reading.items), had, reading.total)
        room = (number - 1) * len(pages.entries(pages.results_key(self.scope, 1)))
        total = self.state.total if self._entered_at == 1 else reading.total
        is_promised = (total or 0) > room and not self.state.is_capped
        return not reading.items and (is_promised or (had > 0 and self.state.total is None))

    async def _commit(
        self, number: int, url: str, read: Read, *, may_doubt: bool
    ) -> Outcome | None:
        """None if it may be a stale copy, which only another request can tell."""
        kind = read.reading.kind
        if kind is PageKind.GONE or is_sent_home(read.page.url, url):
            raise NotFound
        if kind is PageKind.DETAIL:
            is_first = number == 1 and not self.state.is_slice
            if is_first and not pages.snapshot(pages.results_key(self.scope, 1)):
                raise IsOneAdvert(read)
            raise Problem(f"{url} is one advert, not a page of search results", page=read.page)
        if kind is not PageKind.SEARCH:
            raise Problem(f"no adverts could be read on {url}", page=read.page)
        job = self._job
        self._note_pages_found(number, read)
        if not self.state.is_slice:
            await self._former.follow_move(self.state, read)
        known = KnownListings(job.site, job.source.id, job.reader_tag, read.reading.items)
        stale = self._doubtful.stale(read.reading.items, known)
        if stale.need_repeating and may_doubt:
            return None
        self._site.disputed |= stale.disputed
        already_there = await self._newcomers.already_there(
            self.state, number, read, known, is_resumed=number > 1 and self._entered_at > 1
        )
        record = ResultPage(
            scope=self.scope,
            number=number,
            requested_url=url,
            reading=read.reading,
            snapshot=read.snapshot,
            contents=Contents(read.page),
            already_there=already_there,
            disputed=stale.disputed | await self._doubtful.mispriced(read.reading.items, known),
            accept_collapse=job.force,
        )
        outcome = await self._site.cards.commit(record, read.page, known)
        if already_there and self.state.unseen and self.is_past_baseline:
            self.record(Learned(unseen=max(self.state.unseen - len(already_there), 0)))
        return outcome

    def _note_pages_found(self, number: int, read: Read) -> None:
        """Pages that an earlier reader did not find hold old adverts."""
        stored = pages.find(pages.results_key(self.scope, number))
        was_last = stored and stored.reader != read.snapshot.reader and not stored.next_url
        if was_last and read.reading.next_url and self.state.baseline_done:
            self.record(MorePagesFound(after=number))
            self._newcomers.baseline_reached = number
