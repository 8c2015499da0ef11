"""Listings' own pages."""

from collections.abc import Iterable
from enum import Enum, auto
from urllib.parse import urlsplit

from listings.crawl.download import NotFound, Problem
from listings.crawl.property.site import Read, Site
from listings.items import Advert, PageKind, Snapshot
from listings.pipelines.details import DetailPage, MissedDetail
from listings.rules.lifecycle import is_same_advert
from listings.store import listings, pages
from listings.urls import url_key


class Verdict(Enum):
    ALIVE = auto()
    GONE = auto()
    UNKNOWN = auto()


class Details:
    def __init__(self, site: Site) -> None:
        self._site, self._job = site, site.job

    async def read_all(self, listing_ids: Iterable[int]) -> None:
        for listing_id in listing_ids:
            if self._job.stopped:
                break
            await self.check(listing_id)

    async def check(self, listing_id: int) -> Verdict:
        """Fetch a listing's page and commit what it shows. It gives no strikes."""
        try:
            record = await self._fetch(listing_id)
        except Problem as problem:
            self._job.note_problem(problem)
            await self._job.commit(MissedDetail(listing_id=listing_id, gone=False))
            return Verdict.UNKNOWN
        self._job.note_answer()
        if record is None:
            await self._job.commit(MissedDetail(listing_id=listing_id, gone=True))
            return Verdict.GONE
        self._job.tally.processed_pages += record.advert is not None
        await self._job.commit(record)
        return Verdict.ALIVE

    async def _fetch(self, listing_id: int) -> DetailPage | None:
        """None for evidence that the advert was removed."""
        asked = listings.advert_of(listings.get(listing_id))
        try:
            answer = await self._site.read(asked.url, pages.detail_key(listing_id))
        except NotFound:
            return None
        except Problem as problem:
            if problem.refused_url and self._site.reader.is_gone_address(problem.refused_url):
                return None
            raise
        if isinstance(answer, Snapshot):
            advert, snapshot = None, answer
        elif (advert := self._advert_on(answer, asked)) is None:
            return None
        else:
            snapshot = answer.snapshot
        return DetailPage(
            listing_id=listing_id,
            advert=advert,
            snapshot=snapshot,
            run_started_at=self._job.started_at,
        )

    def _advert_on(self, read: Read, asked: Advert) -> Advert | None:
        kind, url = read.reading.kind, read.page.url
        moved = read.redirected and url_key(url) != url_key(asked.url)
        if kind is PageKind.GONE:
            return None
        if kind is PageKind.DETAIL:
            found = read.reading.items[0]
            both_have_ids = found.external_id and asked.external_id
            if is_same_advert(asked, found) or not (moved or both_have_ids):
                return found
            if moved and both_have_ids:
                return None
            raise Problem(f"{asked.url} shows another advert", page=read.page)
        is_home_page = not urlsplit(url).path.strip("/") and not urlsplit(url).query
        if moved and (kind is PageKind.SEARCH or is_home_page):
            return None
        raise Problem(f"no advert could be read on {asked.url}", page=read.page)
