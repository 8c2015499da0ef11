"""A paused or removed source is not watched, and a forgotten one leaves nothing of its own."""

import pytest

from tests.pipelines.test_leaving import hide
from tests.support.gates import held_at_page
from tests.web.serving import served, texts


def stock(client, source="flats"):
    """By day, oldest first."""
    return texts(client.page(f"/market?source={source}"), "tbody td:nth-child(3)")[::-1]


@pytest.mark.both_databases
def test_a_removed_sources_flats_and_events_are_neither_on_offer_nor_gone(project, band, site):
    project.watch(site.source(), band.source())
    project.advance(days=1)
    site.market.reprice(site.flats[0], 1000)
    project.crawl("discovery")
    changes = project.export("changes")

    assert [project.listings("remove", name).code for name in ("flats", "band")] == [0, 0]

    project.advance(days=2)
    assert {(row["is_active"], row["is_watched"]) for row in project.export("listings")} == {
        (False, False)
    }
    assert [(e["ended"], e["is_watched"]) for e in project.export("events")] == [(False, False)] * 2
    assert project.export("changes") == changes
    assert "VEVENT" not in project.listings("export", "events", "--format", "ics").out
    with served(project) as client:
        counts = {
            status: len(client.items(f"/api/listings?status={status}"))
            for status in ("active", "gone", "unwatched", "all")
        }
        assert counts == {"active": 0, "gone": 0, "unwatched": 6, "all": 6}
        assert "Not watched" in texts(client.page("/listings/1"), ".badge")
        assert stock(client) == ["6", "6", "–", "–"]
        assert client.items("/api/events?is_watched=true") == []
        for path in ("/", "/events", "/feeds/events.ics"):
            assert "1st LIVE" not in client.get(path).text


def test_a_pause_and_a_stop_leave_their_days_blank_and_lose_no_news(project, site, hook):
    project.watch(site.source(enabled=False))
    project.advance(days=2)
    assert "6 not watched" in project.listings("status").out
    flat = site.market.add()
    project.watch(site.source())
    project.crawl("discovery")
    assert [row["is_active"] for row in project.export("listings")] == [True] * 7
    assert (project.kinds(), flat.title in "".join(hook.take())) == (["new"], True)
    project.advance(days=3)
    project.crawl("discovery")

    with served(project) as client:
        assert stock(client) == ["6", "–", "7", "–", "–", "7"]


def test_a_flat_is_watched_while_any_source_shows_it(project, site):
    project.watch(site.source(enabled=False), site.source("twin"))
    assert not any(row["is_watched"] for row in project.export("listings"))

    project.crawl("discovery")

    assert [row["is_active"] for row in project.export("listings")] == [True] * 6
    assert project.news() == []


def test_a_source_removed_under_its_crawl_ends_that_job_and_starts_no_other(project, site):
    site.market.add(4)
    with held_at_page(project, site, 2, "listings", "run") as crawl:
        assert project.listings("remove", "flats").code == 0
    assert crawl.wait().code == 0

    assert [row["is_watched"] for row in project.export("listings")] == [False] * 7


def test_another_file_of_sources_removes_none_of_this_ones(project, site):
    (project.folder / "other.yaml").write_text("sources: []\n")

    found = project.listings("export", "listings", sources="other.yaml").json

    assert [row["is_active"] for row in found] == [True] * 6


@pytest.mark.both_databases
def test_forget_shows_how_much_asks_and_leaves_nothing(project, band, site, hook, dump):
    project.watch(site.source(), band.source())
    site.market.reprice(site.flats[0], 1000)
    site.market.add()
    assert project.listings("run").code == 0
    last = {what: project.export(what)[-1]["id"] for what in ("listings", "changes", "runs")}
    project.watch()

    asked = project.listings("forget", "flats")
    assert (asked.code, len(project.stored())) == (1, 7)
    assert "7 listings, 8 prices, 8 changes, 4 runs" in asked.err
    assert [project.listings("forget", name, "--yes").code for name in ("flats", "band")] == [0, 0]

    kept = {table for table, rows in dump().items() if rows}
    assert kept - {"alert", "robots_file", "rule_set", "secret"} == {
        *("change_numbering", "forgotten_id", "schema_migration")
    }
    assert project.export("changes", "--after", last["changes"]) == []
    project.watch(site.source())
    project.crawl("discovery")
    assert all(project.export(what)[0]["id"] > highest for what, highest in last.items())


@pytest.mark.both_databases
def test_forget_keeps_what_another_source_shows_with_its_history(project, site, dump):
    project.watch(site.source(), site.source("twin"))
    site.market.reprice(site.flats[0], 1000)
    project.crawl("discovery")
    own = site.market.add()
    project.crawl("discovery", "-a", "source=flats")
    before = project.stored()
    project.watch(site.source("twin"))

    result = project.listings("forget", "flats", "--yes")

    assert "other sources show them: 6 listings" in result.err
    del before[own.id]
    assert project.stored() == {i: row | {"sources": ["twin"]} for i, row in before.items()}
    assert [(c["kind"], c["source"]) for c in project.news()] == [("price_drop", "twin")]
    assert "'flats'" not in str(dump())


def test_a_removed_source_keeps_no_flat_in_another_ones_search(project, site):
    project.watch(site.source(), site.source("twin"))
    project.crawl("discovery")
    project.watch(site.source())
    hide(site, site.flats[0])

    for _ in range(2):
        project.advance(hours=25)
        project.listings("run")

    assert project.kinds() == ["left_search"]


def test_a_source_that_a_rule_still_names_is_not_forgotten(project, site, hook):
    project.watch(site.source("other", url=f"{site.url}?rooms=2"))
    project.tell({"to": hook.url, "sources": ["flats"]})

    result = project.listings("forget", "flats", "--yes")

    assert (result.code, "still names 'flats'" in result.err) == (2, True)
    assert len(project.stored()) == 6
