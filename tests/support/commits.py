"""Committing pages in the test's own process, as a crawl's pipeline does."""

from datetime import UTC, datetime

from listings.config.settings import Config
from listings.items import PageKind, Reading, Snapshot
from listings.pipelines.commit import commit_page
from listings.pipelines.context import Context
from listings.pipelines.result_pages import ResultPage
from listings.store.models import Run

NOW = datetime(2027, 3, 1, 9, tzinfo=UTC)
SNAPSHOT = Snapshot(url="https://a.example/", reader="test/1")


def start_run(source="flats"):
    names = {"source": source, "site": f"{source}.example"}
    return Run.create(run_type="discovery", status="running", started_at=NOW, **names)


def commit(record, source="flats"):
    run = start_run(source)
    context = Context(
        run_id=run.id,
        source=source,
        site=run.site,
        reader=SNAPSHOT.reader,
        now=NOW,
        config=Config(LISTINGS_SEMANTIC_MODEL="off"),
        alert_rules=(),
    )
    return commit_page(record, context)


def result_page(*cards, total=None):
    return ResultPage(
        scope="flats",
        number=1,
        requested_url=SNAPSHOT.url,
        reading=Reading(PageKind.SEARCH, cards, total=total),
        snapshot=SNAPSHOT,
        accept_collapse=True,
    )
