"""The project around the spider: its settings, alerts, commands and dashboard."""

import threading

import pytest

from listings.demo.server import Reply
from tests.web.serving import served


def test_alerts_begin_after_the_first_complete_run(own, shop, new_hook):
    hook, other = new_hook(), new_hook()
    own.spider(name="houses")
    own.tell({"to": hook.url, "sources": ["flats"]}, {"to": other.url, "sources": ["houses", "x"]})
    cut_short = own.run(CLOSESPIDER_PAGECOUNT=1)
    assert [line for line in cut_short.warnings if "no spider" in line] == [
        f"An alert in {own.folder / 'sources.yaml'} names 'x', no spider. Use: flats, houses."
    ]
    shop.prices[4] = 400
    own.run()
    assert hook.take() == []
    shop.prices |= {1: 1000, 5: 500}
    own.run()
    assert sorted(hook.headings()) == ["New", "Price drop"]
    shop.pages["/"] = Reply(status=403)
    own.run()
    assert hook.take() == []
    own.run()
    assert "a page answered 403" in "".join(hook.take())
    assert "flats: blocked since" in own.listings("status").out
    assert other.take() == []
    assert own.listings("alerts", "test").code == 0
    assert own.listings("alerts", "send").code == 0


def test_a_spider_that_finds_nothing_any_more_is_not_ok(own, shop):
    own.run()
    shop.pages["/"] = Reply("<p>Our new design</p>")
    own.run()
    assert "! the spider found no items" in own.listings("status").out


def test_the_commands_take_the_project_s_settings(own):
    assert "No spider has run yet" in own.listings("status").out
    assert own.export("listings") == []
    own.write("shop/settings.py", 'LISTINGS_DATA_DIR = "kept"', "a")
    own.run()
    assert (own.folder / "kept" / "listings.db").exists()
    assert "flats: ok\n3 active listings" in own.listings("status").out
    assert own.listings("backup").out.startswith(str(own.folder / "kept" / "backups"))
    own.environment["LISTINGS_DATABASE_URL"] = "sqlite:///elsewhere.db"
    assert own.run().stats["new"] == 3
    assert len(own.export("runs")) == 1

    wrong = own.scrapy("crawl", "flats", strikes="none")
    assert wrong.code != 0
    assert "LISTINGS_STRIKES is 'none'" in wrong.err


def test_the_dashboard_shows_the_spider(own):
    own.run()
    with served(own) as client:
        assert "/admin/scraper/crawl?source=flats" in client.get("/").text
        assert "<td>flats</td>" in client.get("/admin/scraper/crawl").text
        assert "Flat 2" in client.get("/listings?source=flats").text
        assert "free" in client.get("/listings/1").text
        assert "flats" in client.get("/market").text
        assert '"flats"' in client.get("/api/runs?run_type=crawl").text
        metrics = client.get("/metrics").text
    assert 'listings_requests_last_day{run_type="crawl",source="flats"} 4.0' in metrics
    assert 'listings_listings{source="flats",state="active"} 3.0' in metrics


@pytest.mark.parametrize(
    "command",
    [
        ("shell", "-c", "response.css('h1::text').get()"),
        ("parse", "--spider", "flats", "-c", "flat", "--pipelines"),
        ("fetch", "--spider", "flats"),
    ],
    ids=lambda command: command[0],
)
def test_looking_at_a_page_stores_nothing(own, command):
    assert "Flat 1" in own.scrapy(*command, f"{own.origin}/flat/1").out
    assert not (own.folder / "data").exists()


def test_the_rest_of_the_project_is_as_it_was(own):
    own.spider("""
        def closed(self, reason):
            import logging, sys
            facts = sorted(os.environ.items()), logging.getLogRecordFactory(), sys.excepthook
            facts += "listings.settings" in sys.modules, logging.getLogger("peewee").level
            ours = ("ADDONS", "ITEM_PIPELINES", "SPIDER_MIDDLEWARES", "DOWNLOADER_MIDDLEWARES")
            print(facts, {k: v for k, v in self.settings.copy_to_dict().items() if k not in ours})
    """)
    with_it = own.scrapy("crawl", "flats").out
    own.write("shop/settings.py", "del ADDONS", "a")
    assert with_it == own.scrapy("crawl", "flats").out != ""


def test_the_same_crawl_runs_once_at_a_time_and_another_beside_it(own, shop):
    has_begun, may_end = threading.Event(), threading.Event()

    def hold(call):
        if not has_begun.is_set():
            has_begun.set()
            may_end.wait()
        return shop.results(shop.prices)

    shop.pages["/"] = hold
    first = own.start("scrapy", "crawl", "flats")
    try:
        assert has_begun.wait(120)
        assert "the same crawl is running" in own.run(lock_wait_seconds=0).log
        assert own.run("-a", "city=graz").stats["new"] == 3
    finally:
        may_end.set()
    assert "'listings/new': 0" in first.wait().err
    assert own.statuses() == ["finished", "skipped", "finished"]
