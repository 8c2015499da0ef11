"""What a user adds through Scrapy's settings works beside our components, and replaces none."""

import json

import pytest

from listings.demo.server import Reply
from tests.support.portal import redirect

MINE = """
import asyncio, json, os, signal
from scrapy import Spider
from scrapy.exceptions import DropItem

class Prints:
    def process_item(self, item):
        print(json.dumps([item["type"], item["changes"]]))
        return item

class Choosy:
    def process_item(self, item):
        if item["id"] == 1:
            raise DropItem("not for me")
        if item["id"] == 2:
            raise ValueError("my own fault")
        return item

class Slow:
    '''Holds every item until the crawl has been told to stop.'''
    async def process_item(self, item):
        if item["id"] == 1:
            if os.environ["STOP"] == "signal":
                os.kill(os.getpid(), signal.SIGTERM)
            else:
                self.closing = asyncio.create_task(self.crawler.engine.close_spider_async())
        await asyncio.sleep(0.6)
        return item

    @classmethod
    def from_crawler(cls, crawler):
        pipeline = cls()
        pipeline.crawler = crawler
        return pipeline

class Marks:
    def process_request(self, request):
        request.headers["X-Mine"] = "yes"

class Greets:
    def __init__(self):
        print("hello")

class Own(Spider):
    name = "own"
"""


@pytest.fixture(autouse=True)
def mine(project):
    (project.folder / "mine.py").write_text(MINE)


def use_settings(project, text):
    (project.folder / "own_settings.py").write_text(f"from listings.settings import *\n{text}\n")
    (project.folder / "scrapy.cfg").write_text("[settings]\ndefault = own_settings\n")


def rows(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_a_pipeline_sees_listings_and_events_with_their_changes(project, band, site):
    project.watch(site.source(), band.source())
    site.market.reprice(site.flats[0], 1000)
    use_settings(project, 'ITEM_PIPELINES = {"mine.Prints": 300}')

    result = project.listings("run")

    seen = [json.loads(line) for line in result.out.splitlines()]
    assert result.code == 0, result.err
    assert [changes for kind, changes in seen if kind == "listing"] == [["price_drop"]]
    assert [changes for kind, changes in seen if kind == "event"] == [["event_new"]] * 2
    assert "Dumping Scrapy stats" not in result.err


def test_a_pipeline_that_drops_or_fails_keeps_an_item_only_from_the_feed(project, portal):
    portal(size=3)

    result = project.scrapy(
        "crawl", "sweep", "-o", "x.jsonl", ITEM_PIPELINES='{"mine.Choosy": 1}', sweep_max_details=0
    )

    assert (result.code, [row["id"] for row in rows(project.folder / "x.jsonl")]) == (0, [3])
    assert "my own fault" in result.err
    assert len(project.stored()) == 3


@pytest.mark.parametrize("stop", ["signal", "close"])
@pytest.mark.parametrize("command", [("scrapy", "crawl", "discovery"), ("listings", "run")])
def test_all_that_is_stored_passes_a_slow_pipeline_when_stopped(project, portal, command, stop):
    portal()
    project.environment["STOP"] = stop
    feeds = json.dumps({"x.jsonl": {"format": "jsonl"}})

    result = project.start(*command, ITEM_PIPELINES='{"mine.Slow": 1}', FEEDS=feeds).wait()

    assert "Traceback" not in result.err, result.err
    assert sorted(row["id"] for row in rows(project.folder / "x.jsonl")) == [1, 2, 3, 4, 5, 6]
    assert project.sql("select count(*) from feed_backlog") == [(0,)]


@pytest.mark.parametrize("place", ["module", "option"])
def test_components_are_added_to_ours(project, site, serve, place):
    own = {
        "DOWNLOADER_MIDDLEWARES": {"mine.Marks": 500},
        "DOWNLOAD_HANDLERS": {"gopher": None},
        "FEED_EXPORTERS": {"lines": "scrapy.exporters.JsonLinesItemExporter"},
        "EXTENSIONS": {"mine.Greets": 0},
    }
    if place == "module":
        lines = (f"{name} = {value!r}" for name, value in own.items())
        use_settings(project, "\n".join([*lines, "SPIDER_MODULES = ['mine']"]))
    else:
        project.settings |= {name: json.dumps(value) for name, value in own.items()}
        project.settings["SPIDER_MODULES"] = "mine"
    elsewhere = serve(lambda call: Reply("private"))
    site.adverts[site.flats[0].id] = redirect(elsewhere.origin)
    forbidden = site.layout.advert_path(site.flats[1])
    site.paths["/robots.txt"] = Reply(f"User-agent: *\nDisallow: {forbidden}")
    site.flats[2].description = "=1+1 is all that there is to say."
    site.asked()
    project.settings["STATS_DUMP"] = True

    result = project.scrapy("crawl", "sweep", "-O", "x.csv", "-O", "y:lines", stale_hours=0)

    assert (result.out, elsewhere.calls) == ("hello\n", [])
    assert {call.headers["x-mine"] for call in site.server.calls} == {"yes"}
    assert site.flats[1].id not in site.asked()[1]
    assert "'listings/skipped': 5" in result.err
    assert "'=1+1" in (project.folder / "x.csv").read_text()
    assert len(rows(project.folder / "y")) == 1
    assert project.scrapy("list").out.split() == ["discovery", "own", "sweep", "verification"]


def test_a_handler_of_the_users_is_still_guarded_and_its_gap_is_named(project, site, serve):
    elsewhere = serve(lambda call: Reply("private"))
    site.pages[1] = redirect(elsewhere.origin)
    handlers = {"http": "scrapy.core.downloader.handlers.http11.HTTP11DownloadHandler"}

    run = project.crawl("discovery", status="failed", DOWNLOAD_HANDLERS=json.dumps(handlers))

    assert elsewhere.calls == []
    assert "may look its name up again" in run["log"]
