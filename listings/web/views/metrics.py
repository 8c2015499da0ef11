"""What monitoring systems ask for."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from flask import Blueprint, Response, request
from prometheus_client import CollectorRegistry
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.exposition import choose_encoder
from prometheus_client.registry import Collector

from listings.alerts.queries import alerts
from listings.feeds.queries import reports
from listings.items import JOBS
from listings.scheduling.health import Report, State
from listings.store.runs import CRAWL, RUN_TYPES, spiders
from listings.web.project import watched
from listings.web.queries import changes, runs

routes = Blueprint("metrics", __name__)


@routes.get("/healthz")
def healthz() -> Response:
    # It fails if the database cannot be read.
    changes.last_id()
    return Response("ok\n", mimetype="text/plain")


@routes.get("/metrics")
def metrics() -> Response:
    registry = CollectorRegistry()
    registry.register(_Stored())
    encode, content_type = choose_encoder(request.headers.get("Accept", ""))
    return Response(encode(registry), content_type=content_type)


class _Stored(Collector):
    """Crawls are other processes, so every figure is read from the database."""

    def collect(self) -> Iterator[Metric]:
        sources = watched()
        enabled = [source for source in sources.ids() if source not in sources.disabled]
        yield from _sizes(sources.ids("property"), sources.ids("event"))
        yield from _health(sources.health())
        yield from _work(enabled)
        yield _news()
        yield GaugeMetricFamily(
            "listings_alerts_waiting", "Alerts not sent yet", alerts.count_waiting()
        )


def _sizes(property_sources: list[str], event_sources: list[str]) -> Iterator[Metric]:
    for what, sources, count, states in (
        (
            "listings",
            property_sources,
            reports.listing_counts,
            ("active", "gone", "left", "unwatched"),
        ),
        ("events", event_sources, reports.event_counts, ("active", "ended")),
    ):
        stored = _gauge(what, f"Stored {what}", "state")
        for source in sources:
            for state, number in zip(states, count(source), strict=True):
                stored.add_metric([source, state], number)
        yield stored


def _health(report: Report) -> Iterator[Metric]:
    yield GaugeMetricFamily(
        "listings_healthy", "0 if `listings status` fails", not report.is_failing
    )
    up = _gauge("source_up", "1 unless it is broken, blocked or overdue")
    success = _gauge("last_success_timestamp_seconds", "When a run last finished", "run_type")
    for source, found in report.sources.items():
        if found.state is State.DISABLED:
            continue
        if found.state is not State.NEVER_RUN:
            up.add_metric([source], not found.state.is_failing)
        for job in RUN_TYPES:
            if moment := runs.last_success(job, source):
                success.add_metric([source, job], moment.timestamp())
    yield from (up, success)


def _work(sources: list[str]) -> Iterator[Metric]:
    now = datetime.now(UTC)
    requests = _gauge("requests_last_day", "Requests by runs of the last 24 hours", "run_type")
    pages = _gauge(
        "pages_last_day", "Pages met by runs of the last 24 hours", "run_type", "outcome"
    )
    own_spiders = spiders()
    for source in sources:
        for job in (CRAWL,) if source in own_spiders else JOBS:
            work = runs.work(job, source, now - timedelta(days=1), now)
            requests.add_metric([source, job], work.requests)
            pages.add_metric([source, job, "read"], work.processed_pages)
            pages.add_metric([source, job, "skipped"], work.unchanged_pages)
    yield from (requests, pages)


def _news() -> Metric:
    news = GaugeMetricFamily(
        "listings_changes_last_day", "News of the last 24 hours", labels=["kind"]
    )
    start = changes.last_id_before(datetime.now(UTC) - timedelta(days=1))
    for kind, count in changes.count_news(start, with_hidden=True).items():
        news.add_metric([kind], count)
    return news


def _gauge(name: str, meaning: str, *labels: str) -> GaugeMetricFamily:
    return GaugeMetricFamily(f"listings_{name}", meaning, labels=["source", *labels])
