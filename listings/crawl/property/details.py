"""Listings' own pages."""

from collections.abc import Iterable
from dataclasses import replace

from listings.crawl.download import NotFound, Problem
from listings.crawl.property.site import Read, Site
from listings.items import Advert, PageKind, Snapshot, Verdict
from listings.pipelines.property.details import DetailPage, MissedDetail
from listings.readers.page import Page
from listings.rules.change import Known, lost_fields
from listings.rules.health import collapsed_fields
from listings.rules.lifecycle import is_same_advert
from listings.store import listings, pages
from listings.urls import is_home_page


class Details:
    def __init__(self, site: Site) -> None:
        self._site, self._job = site, site.job
        # For each page that was read before: the fields that it had, and those that it still has.
        self._compared: list[tuple[frozenset[str], frozenset[str]]] = []
        # Pages that lost something wait until it is known whether the others did too.
        self._held: list[tuple[DetailPage, frozenset[str]]] = []
        self._first_held: Page | None = None

    async def read_all(self, listing_ids: Iterable[int]) -> None:
        for listing_id in listing_ids:
            if self._job.stopped:
                break
            await self.check(listing_id)
        await self.finish()

    async def finish(self) -> None:
        """Commit the pages that were held back."""
        collapsed = collapsed_fields(self._compared)
        if collapsed and self._first_held:
            missing = f"the adverts' pages no longer show {', '.join(collapsed)}"
            self._job.note_bad_reading(Problem.collapse(missing, self._first_held))
        for record, lost in self._held:
            await self._job.commit(replace(record, collapsed=lost if lost & {*collapsed} else ()))

    async def check(self, listing_id: int) -> Verdict:
        """Fetch a listing's page and commit what it shows. It gives no strikes."""
        known = listings.known(listings.get(listing_id))
        try:
            answer = await self._fetch(listing_id, known.advert)
        except Problem as problem:
            self._job.note_problem(problem)
            await self._job.commit(MissedDetail(listing_id=listing_id, gone=False))
            return Verdict.UNKNOWN
        self._job.note_answer()
        if answer is None:
            await self._job.commit(MissedDetail(listing_id=listing_id, gone=True))
            return Verdict.GONE
        await self._commit_or_hold(listing_id, known, answer)
        return Verdict.ALIVE

    async def _commit_or_hold(self, listing_id: int, known: Known, answer: Read | Snapshot) -> None:
        job, read = self._job, answer if isinstance(answer, Read) else None
        record = DetailPage(
            listing_id=listing_id,
            advert=read.reading.items[0] if read else None,
            snapshot=answer.snapshot if isinstance(answer, Read) else answer,
            run_started_at=job.started_at,
        )
        job.tally.processed_pages += read is not None
        if known.detail_reader == job.reader_tag and not job.force:
            lost = lost_fields(known, record.advert) if record.advert else frozenset()
            self._compared.append((known.detail_fields, known.detail_fields - lost))
            if read and lost:
                self._first_held = self._first_held or read.page
                self._held.append((record, lost))
                return
        await job.commit(record)

    async def _fetch(self, listing_id: int, asked: Advert) -> Read | Snapshot | None:
        """None for evidence that the advert was removed."""
        try:
            answer = await self._site.read(asked.url, pages.detail_key(listing_id))
        except NotFound:
            return None
        except Problem as problem:
            if self._job.target.redirect_said_gone(problem):
                return None
            raise
        return None if isinstance(answer, Read) and _shows_removal(answer, asked) else answer


def _shows_removal(read: Read, asked: Advert) -> bool:
    """Raises Problem if the page shows neither that nor the advert."""
    kind, moved = read.reading.kind, read.moved
    if kind is PageKind.DETAIL:
        found = read.reading.items[0]
        both_have_ids = found.external_id and asked.external_id
        if is_same_advert(asked, found) or not (moved or both_have_ids):
            return False
        if moved and both_have_ids:
            return True
        raise Problem(f"{asked.url} shows another advert", page=read.page)
    if kind is PageKind.GONE or (
        moved and (kind is PageKind.SEARCH or is_home_page(read.page.url))
    ):
        return True
    raise Problem(f"no advert could be read on {asked.url}", page=read.page)
