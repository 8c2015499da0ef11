import os
import signal
import threading

import pytest

from listings.demo.server import Reply
from tests.support.layouts import ImotLayout
from tests.support.portal import ids, pages


def test_windows_overlap_and_start_again_after_the_last_page(project, portal):
    site = portal(size=300, page_size=2)
    walked = []
    for _ in range(5):
        run = project.crawl("sweep", sweep_max_details=0)
        walked.append(site.asked()[0])
        assert run["last_page_scraped"] == walked[-1][-1]

    assert walked == [pages(1, 50), pages(45, 95), pages(90, 140), pages(135, 150), pages(1, 50)]
    assert (len(project.stored()), project.news()) == (300, [])


def test_a_last_page_at_the_end_of_the_window_counts_as_met(project, portal):
    site = portal(size=9, layout=ImotLayout(), site="imot.bg")
    for _ in range(2):
        project.crawl("sweep", sweep_pages=3, sweep_overlap=1, sweep_max_details=0)

    assert site.asked()[0] == [1, 2, 3, 1, 2, 3]


@pytest.mark.both_databases
def test_a_killed_run_resumes_and_is_marked_failed(project, portal):
    site = portal(size=45)
    reached, release = threading.Event(), threading.Event()
    site.pages[10] = lambda: (reached.set(), release.wait(), Reply())[-1]
    crawl = project.start("scrapy", "crawl", "sweep")
    assert reached.wait(60)
    os.kill(crawl.process.pid, signal.SIGKILL)
    crawl.wait()
    release.set()
    site.pages.clear()
    site.asked()

    project.crawl("sweep", sweep_max_details=0)

    assert site.asked()[0] == pages(4, 15)
    killed = project.export("runs")[0]
    assert (killed["status"], killed["last_page_scraped"], killed["new_listings"]) == (
        "failed",
        9,
        27,
    )
    assert len(project.export("changes")) == 45


def test_a_list_that_shrank_below_the_checkpoint_starts_again(project, portal):
    site = portal(size=60)
    window = {"sweep_pages": 10, "sweep_overlap": 2, "sweep_max_details": 0}
    project.crawl("sweep", **window)
    del site.flats[9:]
    site.asked()

    project.crawl("sweep", **window)
    project.crawl("sweep", **window)

    assert site.asked()[0] == [8, 1, 2, 3]


def test_takes_prices_from_cards(project, site):
    flat = site.flats[4]
    old = flat.price
    site.market.reprice(flat, old - 5000)

    run = project.crawl("sweep", sweep_max_details=0)

    assert [(c["kind"], c["old"], c["new"]) for c in project.news()] == [
        ("price_drop", old, flat.price)
    ]
    assert (run["updated_listings"], run["unchanged_pages"], run["processed_pages"]) == (1, 1, 1)
    assert f"price drop {old:,} → {flat.price:,} EUR" in run["log"]


def test_details_go_by_changed_card_then_never_read_then_oldest(project, portal):
    site = portal(size=8, page_size=4)
    a, b, c, d, e, f, g, h = site.flats
    project.crawl("discovery", discovery_max_details=2)
    project.advance(hours=2)
    project.crawl("sweep", sweep_max_details=2)
    project.advance(hours=23)
    project.crawl("sweep", sweep_max_details=1)
    assert site.asked()[1] == ids([a, b, c, d, e])
    d.title = "Now with a garage"
    e.modified_at = project.now

    project.crawl("sweep", sweep_max_details=6)
    assert site.asked()[1] == ids([d, e, f, g, h, a])
    project.crawl("sweep")
    assert site.asked()[1] == ids([b])


def test_reads_at_most_a_hundred_details(project, portal):
    site = portal(size=105, page_size=35)

    project.crawl("sweep")

    assert len(site.asked()[1]) == 100


def test_a_gone_page_whose_card_stays_is_no_strike(project, site):
    gone = site.flats[0]
    site.adverts[gone.id] = Reply(status=404)
    project.advance(hours=25)
    project.crawl("sweep")

    assert site.asked()[1].count(gone.id) == 1
    assert project.sql("select distinct strikes, is_active from listing") == [(0, True)]


def test_a_page_that_always_fails_does_not_starve_the_others(project, portal):
    site = portal()
    site.adverts[site.flats[0].id] = Reply(status=500)
    project.crawl("sweep", sweep_max_details=1, status="partial")
    site.asked()

    project.crawl("sweep", sweep_max_details=1)

    assert site.asked()[1] == [site.flats[1].id]


def test_a_limit_of_zero_fetches_nothing(project, site):
    assert (
        project.crawl("sweep", sweep_pages=0, sweep_max_details=0, stale_hours=0)["requests"] == 0
    )


def test_a_page_that_failed_once_is_not_starved_by_the_others(project, site):
    flat = site.flats[0]
    flat.sqm, site.adverts[flat.id] = 300, Reply(status=500)
    project.crawl("sweep", status="partial")
    site.adverts.clear()

    project.crawl("sweep", stale_hours=0, sweep_max_details=3)

    assert project.stored()[flat.id]["sqm_total"] == 300


def test_an_entry_page_that_keeps_failing_is_given_up(project, portal):
    site = portal(size=30)
    window = {"sweep_pages": 8, "sweep_overlap": 1, "sweep_max_details": 0}
    project.crawl("sweep", **window)
    del site.flats[9:]
    site.pages[7] = Reply(status=400)
    for _ in range(2):
        project.crawl("sweep", **window, status="failed")

    assert project.crawl("sweep", **window)["last_page_scraped"] == 3
