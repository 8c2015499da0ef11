"""What programs read: the feeds, the API and the metrics."""

from html import unescape

import feedparser
import icalendar
import pytest
from prometheus_client.parser import text_string_to_metric_families

from listings.web import schemas
from tests.web.serving import API, FEEDS, MARKUP, served


def test_feedparser_reads_the_news(world, client):
    feed = feedparser.parse(client.get("/feeds/changes.atom").content)
    (drop,) = feedparser.parse(client.get("/feeds/changes.atom?kind=price_drop").content).entries

    assert (feed.bozo, feed.version, len({entry.id for entry in feed.entries})) == (
        False,
        "atom10",
        4,
    )
    assert f"Edited: {MARKUP}" in [entry.title for entry in feed.entries]
    assert drop.title == f"Price drop −10.0%: {world.cheaper.title}"
    assert f"→ €{world.cheaper.price:,.0f}" in unescape(drop.summary)
    assert world.cheaper.id in drop.link
    assert drop.id in [entry.id for entry in feed.entries]


def test_icalendar_reads_the_deadlines(world, client):
    calendar = icalendar.Calendar.from_ical(client.get("/feeds/events.ics").content)
    starts = {str(event["summary"]): event.start for event in calendar.events}

    assert starts["Closes: 最速先行抽選 (MyBand 1st LIVE)"] == world.lottery.closes
    assert "VEVENT" not in client.get("/feeds/events.ics?source=flats").text


@pytest.mark.parametrize("path", FEEDS)
def test_an_unchanged_feed_is_not_sent_again(client, path):
    tag = client.get(path).headers["ETag"]

    assert client.get(path, headers={"If-None-Match": tag}).status_code == 304


@pytest.mark.parametrize("what", ["listings", "events", "changes", "runs"])
def test_the_pages_of_the_api_add_up_to_the_export(world, client, what):
    found, address = [], f"/api/{what}?limit=4"
    while address:
        page = client.get(address).json()
        assert 0 < len(page["items"]) <= 4
        found, address = found + page["items"], page["next"]

    assert found == sorted(world.project.export(what), key=lambda record: record["id"])
    schema = getattr(schemas, what.removesuffix("s").capitalize())
    assert all(record.keys() == dict(schema(**record)).keys() for record in found)


@pytest.mark.parametrize(
    ("path", "query", "is_wanted"),
    [
        (
            "listings",
            "min_sqm=60&max_rooms=4",
            lambda r: r["sqm_total"] >= 60 and r["rooms_count"] <= 4,
        ),
        ("events", "event_type=lottery&ended=false", lambda r: r["title"] == "最速先行抽選"),
        ("changes", "kind=edited&kind=price_drop", lambda r: r["kind"] in ("edited", "price_drop")),
        ("changes", "baseline=true&source=flats", lambda r: r["baseline"] and r["listing_id"]),
        ("changes", "listing_id=1", lambda r: r["listing_id"] == 1),
        ("changes", "event_id=2", lambda r: r["event_id"] == 2),
        ("runs", "run_type=sweep&status=finished", lambda r: r["run_type"] == "sweep"),
    ],
)
def test_the_api_filters(client, path, query, is_wanted):
    wanted = list(filter(is_wanted, client.items(f"/api/{path}")))

    assert wanted
    assert client.items(f"/api/{path}?{query}") == wanted


def test_the_openapi_document_describes_the_api_and_nothing_else(client):
    document = client.get("/api/openapi.json").json()
    operation = document["paths"]["/api/changes"]["get"]
    parameters = {parameter["name"]: parameter for parameter in operation["parameters"]}

    assert document["paths"].keys() == set(API)
    assert parameters["limit"]["schema"]["maximum"] == 500
    assert operation["responses"].keys() == {"200", "400"}
    assert "price_history" in document["components"]["schemas"]["Listing"]["properties"]


def test_prometheus_reads_the_metrics(client):
    families = text_string_to_metric_families(client.get("/metrics").text)
    values = {
        (sample.name, *(sample.labels[name] for name in sorted(sample.labels))): sample.value
        for family in families
        for sample in family.samples
    }
    last_sweep = client.items("/api/runs?source=flats&run_type=sweep")[-1]

    assert values["listings_listings", "flats", "active"] == 31
    assert values["listings_events", 'the "band"', "ended"] == 1
    assert values["listings_source_up", 'the "band"'] == 1
    assert values["listings_changes_last_day", "edited"] == 2
    assert values["listings_requests_last_day", "sweep", "flats"] == last_sweep["requests"]


def test_a_change_is_in_the_feed_and_the_api_of_each_source_that_shows_the_advert(project, site):
    project.watch(site.source(), site.source("twin"))
    project.crawl("discovery", "-a", "source=twin")
    site.market.reprice(site.flats[0], 1000)
    project.crawl("discovery")

    with served(project) as client:
        for source, drops in (("flats", 1), ("twin", 1), ("other", 0)):
            found = client.items(f"/api/changes?source={source}&kind=price_drop")
            assert [change["new_price"] for change in found] == [1000] * drops
            assert client.get(f"/feeds/changes.atom?source={source}").text.count("<entry>") == drops
