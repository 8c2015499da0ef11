"""A crawl's feed has each listing once and whole, and no row is lost."""

import csv
import json

import pytest

from listings.feeds.records import EVENT_FIELDS, LISTING_FIELDS
from tests.support.gates import held_at_page

CRAWL = ("scrapy", "crawl", "discovery")


def changes_by_id(rows):
    assert len({row["id"] for row in rows}) == len(rows)
    return {row["external_id"]: row["changes"] for row in rows}


def post(site, count):
    return {site.market.add().id: ["new"] for _ in range(count)}


def test_each_listing_comes_once_and_whole_and_force_gives_all_that_is_read(project, site):
    project.watch(site.source(), site.source("twin"))
    cut = site.flats[0]
    site.market.reprice(cut, 1000)
    expected = post(site, 2) | {cut.id: ["price_drop"]}

    feed = project.crawl("discovery")["feed"]

    assert changes_by_id(feed) == expected
    stored = project.stored()
    assert feed == [
        {"type": "listing", **stored[row["external_id"]], "changes": row["changes"]} for row in feed
    ]
    assert all(row["description"] for row in feed)
    forced = project.crawl("sweep", "-a", "force=true")["feed"]
    assert changes_by_id(forced) == {flat.id: [] for flat in site.flats}


def test_force_gives_every_event_that_is_read(project, band):
    first = project.crawl("discovery")["feed"]

    forced = project.crawl("discovery", "-a", "force=true")["feed"]

    assert [(row["id"], row["changes"]) for row in forced] == [(row["id"], []) for row in first]
    assert len(forced) == 2


@pytest.mark.parametrize("end", ["kill", "terminate"])
def test_what_a_killed_crawl_stored_is_in_the_next_feed(project, site, end):
    expected = post(site, 4)
    with held_at_page(project, site, 2, *CRAWL, "-O", "feed.json") as crawl:
        getattr(crawl.process, end)()
    assert crawl.wait().code != 0
    assert len(project.stored()) > 6
    # A crawl without a feed takes nothing from the next one that has one.
    project.scrapy("crawl", "verification", CLOSESPIDER_ITEMCOUNT=100)

    feed = project.crawl("discovery")["feed"]

    assert changes_by_id(feed) == expected
    assert all(row["description"] for row in feed)
    assert project.sql("select count(*) from feed_backlog") == [(0,)]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("-O", "/dev/full:json"), "No space left on device"),
        (("-O", "x.csv", "-sFEED_EXPORT_ENCODING=ascii"), "can't encode"),
    ],
)
def test_a_feed_that_is_not_written_fails_the_run_and_the_next_has_its_rows(
    project, site, options, cause
):
    expected = post(site, 2)
    site.flats[0].description = "Schöne Aussicht über die Stadt."

    result = project.start(*CRAWL, *options).wait()

    run = project.export("runs")[-1]
    assert (result.code, run["status"], "Traceback" in result.err) == (1, "failed", False)
    assert cause in run["message"]
    assert changes_by_id(project.crawl("discovery")["feed"]) == expected


@pytest.mark.both_databases
def test_a_second_crawl_neither_writes_to_a_feed_in_use_nor_takes_its_rows(project, site):
    expected = post(site, 4)
    with held_at_page(project, site, 2, *CRAWL, "-O", "new.json") as first:
        refused = project.start(*CRAWL, "-O", "./new.json").wait()
        beside = project.crawl("sweep", status="skipped", lock_wait_seconds=0)

    assert (first.wait().code, refused.code, beside["feed"]) == (0, 1, [])
    assert "another crawl is writing the feed" in refused.err
    assert changes_by_id(json.loads((project.folder / "new.json").read_text("utf-8"))) == expected


def test_a_csv_feed_has_the_columns_of_its_kind_even_without_rows(project, band, site):
    project.watch(site.source(), band.source())

    def table(*options):
        assert project.start(*CRAWL, "-O", "x.csv", *options).wait().code == 0
        with (project.folder / "x.csv").open(encoding="utf-8-sig", newline="") as file:
            return list(csv.reader(file))

    assert table("-a", "source=flats") == [["type", *LISTING_FIELDS, "changes"]]
    header, *rows = table("-a", f"source={band.source()['id']}")
    assert (header, len(rows)) == (["type", *EVENT_FIELDS, "changes"], 2)
    (header,) = table()
    assert set(header) == {"type", *LISTING_FIELDS, *EVENT_FIELDS, "changes"}
