import json
import time

import pytest

from tests.support.gates import Gate


def statuses(project):
    return [(run["run_type"], run["status"]) for run in project.export("runs")]


def test_a_listing_published_during_a_long_sweep_is_told_within_three_minutes(
    project, portal, hook, daemons
):
    site = portal(size=200, page_size=2, check_every="2m")
    project.settings |= {"LISTINGS_SWEEP_PAGES": 100, "LISTINGS_SWEEP_MAX_DETAILS": 0}
    project.crawl("verification")
    project.crawl("discovery", discovery_max_details=0)
    gate = Gate(site, 10)
    watch = daemons.listings("watch", FEEDS='{"feeds/%(name)s-%(time)s.json": {"format": "json"}}')
    daemons.until(gate.reached.is_set)

    def slowly(call, reply):
        if not hook.arrived.is_set():
            time.sleep(0.5)
        return reply

    site.after = slowly
    arrival, published = site.market.add(), daemons.now
    # All of the interval passes, as for a listing that the last discovery only just missed.
    daemons.advance(minutes=2)
    gate.open()
    daemons.until(hook.arrived.is_set)

    assert (daemons.now - published).total_seconds() < 180
    daemons.until_runs(4)
    assert watch.stop() == 0
    assert statuses(project)[2:4] == [("sweep", "finished"), ("discovery", "finished")]
    sweep, discovery = project.export("runs")[2:4]
    assert sweep["finished_at"] > discovery["started_at"]
    assert [arrival.title in message for message in hook.take()] == [True]
    feeds = [json.loads(path.read_text()) for path in sorted(project.folder.glob("feeds/*"))]
    assert [{item["external_id"] for item in feed} for feed in feeds[:1]] == [{arrival.id}]


def test_edits_are_followed_a_broken_one_is_not_and_sigterm_stops_cleanly(project, portal, daemons):
    first, second = portal(), portal()
    project.watch(first.source("first"))
    project.listings("run")
    watch = daemons.listings("watch")
    watch.await_log("Watching 1 source")
    watch.await_log("Nothing is due yet")

    (project.folder / "sources.yaml").write_text("sources:\n  - id: first\n    ulr: oops\n")
    watch.await_log("line 3")
    first.market.add()
    daemons.advance(minutes=30)
    daemons.until_runs(4)
    assert project.kinds() == ["new"]

    gate = Gate(second, 2)
    project.watch(first.source("first"), second.source("second"))
    daemons.until(gate.reached.is_set)
    crawls = watch.process.children()
    watch.process.terminate()
    daemons.until_runs(5)
    gate.open()

    assert watch.process.wait(60) == 0
    assert [crawl.is_running() for crawl in crawls] == [False]
    assert statuses(project)[3:] == [("discovery", "finished"), ("discovery", "partial")]
    assert ("Traceback" in watch.log, watch.log.count("line 3")) == (False, 1)
    assert project.listings("run", "--due").code == 0
    assert len(project.export("listings")) == 13


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["watch", "--scrapyd", "localhost:6800"], "must look like"),
        (["worker"], "LISTINGS_DATABASE_URL"),
        (["run", "--due", "--force"], "by hand"),
        (["watch", "-sLISTINGS_SWEEP_EVERY=3"], "such as 15m"),
    ],
)
@pytest.mark.sqlite_only
def test_a_wrong_call_is_explained(project, portal, arguments, advice):
    portal()

    result = project.listings(*arguments)

    assert (result.code, advice in result.err) == (2, True), result.err


def test_the_last_good_rules_stay_in_force_and_quiet_hours_end_without_a_crawl(
    project, site, hook, daemons
):
    rule = {"to": hook.url, "changes": "new", "max_price": 1000, "quiet_hours": "08:00-11:00"}
    project.tell(rule)
    project.listings("run")
    watch = daemons.listings("watch", timezone="UTC")
    watch.await_log("Nothing is due yet")
    project.tell(rule | {"max_price": 10**7, "require_features": "balkony"})
    watch.await_log("Did you mean 'balcony'?")
    site.market.add().price, site.market.add().price, _ = 900, 950, site.market.add()
    ended = len(project.export("runs"))
    daemons.advance(minutes=110)
    daemons.until_runs(ended + 1)
    assert hook.take() == []

    daemons.advance(minutes=8)

    daemons.until(hook.arrived.is_set)
    assert watch.stop() == 0
    assert [message.splitlines()[0] for message in hook.take()] == ["2 alerts"]
