"""Watching the simulated market: every search is swept at a fixed interval."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from math import ceil
from random import Random

from benchmarks.links import mix, portals
from benchmarks.links.model import Posting
from benchmarks.links.pipeline import StillShown, Visit, detail_page
from listings.config.settings import Config
from listings.config.sources import Source
from listings.pipelines.advert_pages import MissedDetail
from listings.pipelines.context import PropertyRecord
from listings.pipelines.removals import Strike

START = datetime(2026, 3, 2, 6, tzinfo=UTC)


@dataclass
class _Search:
    shown: dict[int, Posting] = field(default_factory=dict)
    # By the number of the sweep.
    arrivals: dict[int, list[Posting]] = field(default_factory=lambda: defaultdict(list))
    gone: dict[int, list[int]] = field(default_factory=lambda: defaultdict(list))


class Watch:
    def __init__(self, config: Config, *, every_days: float) -> None:
        self._config, self._every = config, every_days
        # By listing id: the posting, and the day on which it was first seen.
        self.seen: dict[int, tuple[Posting, float]] = {}

    def is_ever_seen(self, posting: Posting) -> bool:
        return self._first_sweep(posting) * self._every < min(posting.removed, mix.DAYS)

    def follow(self, postings: Iterable[Posting]) -> None:
        searches: dict[str, _Search] = defaultdict(_Search)
        examples: dict[str, Posting] = {}
        for posting in filter(self.is_ever_seen, postings):
            name = portals.source_of(posting)
            searches[name].arrivals[self._first_sweep(posting)].append(posting)
            examples[name] = posting
        # A week more, in which nothing is posted, lets the last removals be noticed.
        for sweep in range(ceil((mix.DAYS + 7) / self._every)):
            for turn, (name, search) in enumerate(searches.items()):
                with self.visit(examples[name], sweep * self._every + turn / 200) as visit:
                    self._sweep(visit, search, sweep)

    def visit(self, posting: Posting, day: float) -> Visit:
        name = portals.source_of(posting)
        source = Source(id=name, url=f"https://{posting.portal}/{name}")
        return Visit(source, START + timedelta(days=day), self._config)

    def _first_sweep(self, posting: Posting) -> int:
        return max(0, ceil(posting.posted / self._every))

    def _sweep(self, visit: Visit, search: _Search, sweep: int) -> None:
        day = sweep * self._every
        self._take_down(search, sweep)
        cut = [p for p in search.shown.values() if p.price_at(day) != p.price_at(day - self._every)]
        details = []
        for postings in _pages([*reversed(search.arrivals[sweep]), *cut], 30):
            pages = [portals.detail(posting, day) for posting in postings]
            cards = list(map(portals.card, postings, pages))
            ids = visit.show(cards, is_baseline=not sweep)
            for listing_id, posting, page in zip(ids, postings, pages, strict=True):
                search.shown[listing_id] = posting
                self.seen.setdefault(listing_id, (posting, day))
                details.append(detail_page(listing_id, page))
        for ids in _pages(list(search.shown), 500):
            visit.commit(StillShown(ids))
        _commit_each(visit, details)
        gone = search.gone.pop(sweep, [])
        _commit_each(visit, [MissedDetail(listing_id=i, gone=True) for i in gone])
        _commit_each(visit, [Strike(listing_id) for listing_id in gone])
        visit.end_walk()

    def _take_down(self, search: _Search, sweep: int) -> None:
        for listing_id, posting in list(search.shown.items()):
            if posting.removed <= min(sweep * self._every, mix.DAYS):
                del search.shown[listing_id]
                dice = Random(-posting.id)
                delay = dice.uniform(*mix.draw(dice, mix.REMOVAL_NOTICED_AFTER_DAYS))
                for strike in range(self._config.strikes):
                    search.gone[sweep + int(delay / self._every) + strike].append(listing_id)


def _commit_each(visit: Visit, records: Sequence[PropertyRecord]) -> None:
    for record in records:
        visit.commit(record)


def _pages(items: Sequence, size: int) -> Iterator[Sequence]:
    return (items[start : start + size] for start in range(0, len(items), size))
