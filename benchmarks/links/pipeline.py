"""Committing pages as a crawl does, in this process, to a database that is thrown away."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from listings.config.alert_rules import AlertRule
from listings.config.settings import Config, setting_defaults
from listings.config.sources import Source
from listings.items import SWEEP, Advert, PageKind, Reading, RunCounts, RunStatus, Snapshot
from listings.linking import semantic
from listings.linking.queries import lookalikes
from listings.pipelines.advert_pages import DetailPage, mark_seen
from listings.pipelines.commit import commit_page
from listings.pipelines.context import Context, Outcome, PageRecord, PropertyRecord
from listings.pipelines.find_links import Linker
from listings.pipelines.link import Settlement
from listings.pipelines.result_pages import ResultPage
from listings.property.paging.inputs import AllPagesRead
from listings.property.queries import progress, sightings
from listings.store import statements
from listings.store.database import disconnect, open_database
from listings.store.models import Run
from listings.urls import site_of

_READER = "benchmark/1"
_NO_COUNTS = asdict(RunCounts())
_BETWEEN_PAGES = timedelta(milliseconds=100)


@contextmanager
def scratch_database() -> Iterator[Config]:
    """The settings come from the environment, but its database is never opened."""
    with TemporaryDirectory() as folder:
        open_database(Path(folder) / "listings.db")
        try:
            yield Config.from_settings(setting_defaults())
        finally:
            disconnect()


@dataclass(frozen=True)
class StillShown(PropertyRecord):
    """What all of a search's unchanged result pages come to."""

    listing_ids: Sequence[int]

    def store(self, context: Context) -> None:
        mark_seen(context, self.listing_ids)
        sightings.mark_seen(context.source, self.listing_ids, context.now)


class Visit:
    """One run of one source."""

    def __init__(
        self, source: Source, now: datetime, config: Config, alert_rules: Sequence[AlertRule] = ()
    ) -> None:
        self._alert_rules = alert_rules
        self._source, self._began, self._now, self._config = source, now, now, config
        # Plain statements, since `store.runs` would take half of a simulation's time.
        run = {"run_type": SWEEP, "source": source.id, "site": site_of(source.url)}
        run |= {"status": RunStatus.RUNNING, "started_at": now, "was_interrupted": False}
        [self._run_id] = statements.insert_numbered(Run, [run | _NO_COUNTS])

    def __enter__(self) -> "Visit":
        return self

    def __exit__(self, *error: object) -> None:
        ending = {"status": RunStatus.FINISHED, "finished_at": self._now}
        statements.update(Run, self._run_id, ending)

    def commit(self, record: PageRecord) -> Outcome:
        self._now += _BETWEEN_PAGES
        context = Context(
            run_id=self._run_id,
            source=self._source.id,
            site=site_of(self._source.url),
            reader=_READER,
            now=self._now,
            config=self._config,
            alert_rules=self._alert_rules,
        )
        commit_page(record, context)
        return context.outcome

    def show(self, cards: Sequence[Advert], *, is_baseline: bool = False) -> list[int]:
        """Commit a result page. Returns the ids of its listings, in order."""
        page = ResultPage(
            scope=self._source.id,
            number=1,
            requested_url=self._source.url,
            reading=Reading(PageKind.SEARCH, tuple(cards)),
            snapshot=Snapshot(url=self._source.url, reader=_READER),
            already_there=frozenset(card.url for card in cards if is_baseline),
            accept_collapse=True,
        )
        return [entry.listing_id for entry in self.commit(page).entries]

    def end_walk(self) -> None:
        state = progress.of_source(self._source.id, self._source.url)
        progress.record(state, AllPagesRead(self._began))
        self.settle()

    def settle(self) -> None:
        """As a run ends, but without the requests that ask whether a predecessor is gone."""
        model = semantic.model_of(self._config)
        for listing_id in lookalikes.due(site_of(self._source.url), limit=10**6):
            linker = Linker.of(listing_id)
            text, others = linker.traits.text.description, linker.close_calls if model else ()
            meanings = {other.id: model.likeness(text, other.text.description) for other in others}
            self.commit(Settlement([listing_id], meanings))


def detail_page(listing_id: int, advert: Advert) -> DetailPage:
    snapshot = Snapshot(url=advert.url, reader=_READER)
    return DetailPage(listing_id=listing_id, advert=advert, snapshot=snapshot)
