"""A source keeps its history under another id."""

import pytest

from listings.demo.server import Reply
from listings.store import source_rows
from listings.store.database import open_database, transaction
from listings.store.models import PageState, SiteState, SourceState, database
from tests.support.gates import held_at_page
from tests.web.serving import served


def places(dump, name):
    return {table for table, rows in dump().items() if any(name in row for row in rows)}


@pytest.mark.both_databases
def test_rename_leaves_the_old_id_nowhere_and_crawls_go_on(project, portal, band, hook, dump):
    site = portal(id="old-search", requests_per_day=5000)
    project.watch(site.source("old-search", requests_per_day=5000), band.source(id="old-band"))
    project.tell({"to": hook.url, "sources": ["old-search"]})
    assert project.listings("run").code == 0
    site.market.add(), site.asked()

    for old, new in (("old-search", "Anna's: flats"), ("old-band", "band")):
        assert project.listings("rename", old, new).code == 0

    assert places(dump, "old-") == set()
    run = project.crawl("discovery", "-a", "source=Anna's: flats")
    assert (project.kinds(), len(hook.take()), len(site.asked()[1])) == (["new"], 1, 1)
    assert [row["sources"] for row in run["feed"]] == [["Anna's: flats"]]
    assert project.crawl("discovery", "-a", "source=band")["processed_pages"] == 0


def test_an_alert_that_waits_is_sent_after_its_rules_source_is_renamed(project, site, hook):
    project.tell({"to": hook.url, "sources": ["flats"]})
    hook.reply = lambda message: Reply(status=500)
    site.market.add()
    project.crawl("discovery")
    hook.reply = lambda message: Reply()

    project.listings("rename", "flats", "homes")
    project.listings("alerts", "send")

    assert hook.headings() == ["New"]


def test_an_id_changed_by_hand_keeps_the_history_and_misses_no_flat(project, site, hook, dump):
    site.market.reprice(site.flats[0], 1000)
    project.crawl("discovery")
    hook.take()
    project.advance(days=3)
    flat = site.market.add()
    project.watch(site.source("homes"))

    with served(project) as client:
        assert len(client.items("/api/listings?source=homes&status=active")) == 6
        assert client.get("/feeds/changes.atom?source=homes").text.count("<entry>") == 1
        assert "first day" not in client.get("/market").text
    project.crawl("discovery")

    (alert,) = hook.take()
    assert flat.title in alert
    assert places(dump, "'flats'") == set()


def test_histories_follow_their_addresses_when_ids_are_swapped_or_reused(project, portal):
    one, two, three = portal(size=1), portal(size=2), portal(size=3)
    project.watch(one.source("a"), two.source("b"))
    project.crawl("discovery")

    def sizes():
        sources = [source for row in project.export("listings") for source in row["sources"]]
        return {source: sources.count(source) for source in sources}

    project.watch(one.source("b"), two.source("a"))
    assert sizes() == {"b": 1, "a": 2}
    project.watch(one.source("c"), two.source("a"), three.source("b"))
    assert sizes() == {"c": 1, "a": 2}
    # A second source for a search that is still there takes nothing from the first.
    project.watch(one.source("c", enabled=False), one.source("d"), two.source("a"))
    assert sizes() == {"c": 1, "a": 2}


def test_a_source_is_not_renamed_under_its_crawl(project, site, dump):
    with held_at_page(project, site, 2, "listings", "run") as crawl:
        refused = project.listings("rename", "flats", "homes", lock_wait_seconds=0)
        assert (refused.code, "is being crawled" in refused.err) == (2, True)
        assert "homes" not in (project.folder / "sources.yaml").read_text()
        project.watch(site.source("homes"))
        waiting = project.scrapy("crawl", "sweep", lock_wait_seconds=0)
        assert "homes" not in str(project.export("runs")), waiting.err
    assert crawl.wait().code == 0

    assert {run["source"] for run in project.export("runs")} == {"homes"}
    assert places(dump, "'flats'") == set()


def test_rename_refuses_an_id_that_is_taken_or_unknown(project, site, portal):
    other = portal(size=1)
    project.watch(site.source(), other.source("gone"))
    project.crawl("discovery")
    project.watch(site.source(), other.source("twin", url=f"{other.url}?x=1"))
    written = (project.folder / "sources.yaml").read_text()

    for old, new, cause in (
        ("flat", "x", "Did you mean 'flats'?"),
        ("flats", "twin", "already is a source 'twin'"),
        ("flats", "gone", "listings forget gone"),
        ("flats", "", "id"),
    ):
        result = project.listings("rename", old, new)
        assert (result.code, cause in result.err) == (2, True), result.err
    assert (project.folder / "sources.yaml").read_text() == written


@pytest.mark.both_databases
def test_slices_pages_and_redesigns_are_renamed_and_those_of_like_ids_are_not(location):
    open_database(location)
    for name in ("a", "a 1", "ab"):
        part = f"{name}\n12"
        SourceState.create(source=part, search="", owner=name, parent=f"{name}\n3")
        PageState.create(key=f"results 2 {part}", source=part, url="", reader="")
        SiteState.create(site="", reader=f"redesigns of {name}", learned={})

    with transaction():
        source_rows.rename("a", "größer")

    names = {"größer", "a 1", "ab"}
    assert {(s.source, s.owner, s.parent) for s in SourceState} == {
        (f"{name}\n12", name, f"{name}\n3") for name in names
    }
    assert {(p.key, p.source) for p in PageState} == {
        (f"results 2 {name}\n12", f"{name}\n12") for name in names
    }
    assert {state.reader for state in SiteState} == {f"redesigns of {name}" for name in names}


def test_every_column_that_names_a_source_is_one_that_rename_and_forget_find(location):
    open_database(location)
    columns = {c.name for table in database.get_tables() for c in database.get_columns(table)}
    references = {
        (key.dest_table, key.column)
        for table in database.get_tables()
        for key in database.get_foreign_keys(table)
    }

    naming = {name for name in columns if "source" in name or "scope" in name}
    assert naming - {"source_url"} <= set(source_rows.SOURCE_COLUMNS)
    assert {pair for pair in references if pair[0] in ("listing", "event", "run")} == {
        ("listing", "listing_id"),
        ("event", "event_id"),
        ("run", "run_id"),
    }
