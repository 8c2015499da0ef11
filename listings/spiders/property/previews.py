"""Pages that are only looked at, to judge another page by. Nothing of them is stored."""

from collections.abc import AsyncIterator
from typing import NamedTuple

from listings.items import Advert, PageKind, Reading
from listings.property.queries.identity import KnownListings
from listings.runtime.download import NotFound
from listings.runtime.problems import Problem, faults_as_problems
from listings.spiders.property.site_reader import SiteReader
from listings.urls import url_key


class Preview(NamedTuple):
    # After redirects.
    url: str
    reading: Reading[Advert]
    # For each card, its listing if that is stored.
    known: list[int | None]

    @classmethod
    def of(cls, url: str, reading: Reading[Advert], known: KnownListings) -> "Preview":
        return cls(
            url, reading, [row.id if row else None for row in map(known.find, reading.items)]
        )

    @property
    def organic(self) -> list[bool]:
        """For each card but the paid ones, whether it is known."""
        pairs = zip(self.reading.items, self.known, strict=True)
        return [known is not None for card, known in pairs if not card.promoted]

    @property
    def unknown(self) -> list[Advert]:
        """Without paid cards."""
        pairs = zip(self.reading.items, self.known, strict=True)
        return [card for card, known in pairs if known is None and not card.promoted]


class Previews:
    def __init__(self, site: SiteReader) -> None:
        self._site, self._job = site, site.job
        self._seen: dict[str, Preview | None] = {}

    async def starting_at(self, url: str | None, limit: int) -> AsyncIterator[Preview]:
        """They end early at a page that cannot be had, which the crawl itself will report."""
        visited: set[str] = set()
        while url and len(visited) < limit and (key := url_key(url)) not in visited:
            visited.add(key)
            if key not in self._seen:
                self._seen[key] = await self._fetch(url)
            if (preview := self._seen[key]) is None:
                return
            yield preview
            url = preview.reading.next_url

    async def _fetch(self, url: str) -> Preview | None:
        job = self._job
        url, reading = await look_at(self._site, url) or (url, None)
        if reading is None or reading.kind is not PageKind.SEARCH:
            return None
        known = KnownListings(job.site, job.source.id, job.reader_tag, reading.items)
        return Preview.of(url, reading, known)


async def look_at(site: SiteReader, url: str) -> tuple[str, Reading[Advert]] | None:
    """Where the address leads, and what is there. None if it cannot be had."""
    job = site.job
    if job.problems.must_stop or (job.budget and job.budget.room <= 0):
        return None
    try:
        page = await job.fetch_anew(url)
        with faults_as_problems(page, url):
            return page.url, site.target.read(page, site.learned)
    except (NotFound, Problem):
        return None
