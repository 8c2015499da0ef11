import signal

from listings.demo.server import Reply
from tests.support.gates import held_at_page
from tests.web.serving import served, texts


def test_the_first_page_and_the_metrics_tell_what_the_status_does(project, portal):
    site = portal()
    with held_at_page(project, site, 2, "scrapy", "crawl", "discovery") as crawl:
        crawl.process.kill()
        assert crawl.wait().code == -signal.SIGKILL

    with served(project) as client:

        def shown():
            page = client.page("/")
            (up,) = [
                line[-3:]
                for line in client.get("/metrics").text.splitlines()
                if line.startswith("listings_source_up")
            ]
            return *texts(page, ".empty h2"), *texts(page, "#sources .badge"), up

        def words():
            return " ".join(client.page("/").css("#sources ::text").getall())

        assert shown() == ("The first reading is not finished", "Working", "1.0")
        assert "3 listings so far" in words()
        assert texts(client.page("/admin/scraper/discovery"), "td .badge") == ["Killed"]

        site.pages[1] = Reply(status=403)
        project.listings("run")
        assert shown() == ("No news, but not everything is being watched", "Blocked", "0.0")
        assert [words().count(w) for w in ("HTTP 403", "check_every", "tried again")] == [1] * 3

        site.pages.clear()
        site.adverts[site.flats[-1].id] = Reply(status=500)
        project.crawl("discovery", status="partial")
        assert shown() == ("You are up to date", "Working", "1.0")
        assert ("HTTP 500" in words(), client.page("/").css(".notice")) == (True, [])
