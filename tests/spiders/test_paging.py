import pytest

from listings.demo.server import Reply
from tests.support.layouts import ImotLayout
from tests.support.portal import CHALLENGE, redirect


@pytest.fixture(autouse=True)
def _no_details(project):
    project.settings |= {"LISTINGS_DISCOVERY_MAX_DETAILS": 0, "LISTINGS_SWEEP_MAX_DETAILS": 0}


@pytest.mark.parametrize("habit", ["repeats", "page 1", "redirects", "404", "empty", "blank"])
def test_paging_ends_on_a_site_that_always_links_onward(project, portal, habit):
    site = portal(size=7)

    def results(number):
        if number > 3 and habit in ("redirects", "404", "blank"):
            return {"redirects": redirect("/flats"), "404": Reply(status=404)}.get(
                habit, Reply("<p>")
            )
        shown = {"repeats": 3, "page 1": 1}.get(habit, number) if number > 3 else number
        return site.layout.results(site.flats_on(shown), number, True, 8)

    site.results = results
    for spider in ("discovery", "sweep", "sweep"):
        assert project.crawl(spider)["last_page_scraped"] == 3
        assert site.asked()[0][:5] == [1, 2, 3, 4] + [1] * (habit == "redirects")
    site.market.add()
    project.crawl("discovery")
    assert project.kinds() == ["new"]


def test_a_failing_page_is_not_the_last_page(project, portal):
    site = portal(size=9)
    site.pages[2] = Reply(status=503)

    run = project.crawl("sweep", status="partial")

    assert (run["last_page_scraped"], run["new_listings"]) == (1, 3)
    assert "HTTP 503" in run["message"]
    site.pages.clear()
    assert project.crawl("sweep")["new_listings"] == 6
    assert project.news() == []


def test_a_challenge_stops_the_run(project, site):
    site.pages[2] = CHALLENGE

    project.crawl("sweep", stale_hours=0, sweep_max_details=9, status="blocked")

    assert site.asked() == ([1, 2], [])
    assert "blocked since" in project.listings("status").out


def test_challenges_on_adverts_stop_the_run_too(project, site):
    site.adverts = dict.fromkeys(site.market.by_id, CHALLENGE)

    project.crawl("verification", unseen_hours=0, status="blocked")

    assert len(site.asked()[1]) == 3


def test_a_capped_search_gets_a_warning_even_when_it_is_skipped(project, portal):
    site = portal(layout=ImotLayout(), site="imot.bg")
    site.results = lambda number: site.layout.results(
        site.flats_on(number), number, number < 2, 5000
    )

    for _ in range(2):
        run = project.crawl("discovery")
        assert "narrow the search" in run["log"]
    assert run["unchanged_pages"] == 2
    assert "narrow the search" in project.listings("status").out


def test_a_total_far_beyond_the_last_page_is_a_cap(project, portal):
    site = portal()
    assert project.crawl("discovery")["message"] is None
    site.results = lambda number: site.layout.results(
        site.flats_on(number), number, number < 2, 5000
    )

    assert "narrow the search" in project.crawl("sweep", "-a", "force=true")["message"]


def test_an_empty_search_is_fine_and_its_first_listing_is_news(project, portal):
    site = portal(size=0, layout=ImotLayout(), site="imot.bg")
    project.crawl("discovery")
    site.market.add()

    project.crawl("discovery")

    assert project.kinds() == ["new"]


def test_endless_results_meet_a_limit(project, portal):
    portal(size=30)

    run = project.crawl("discovery", max_pages=4, status="partial")

    assert (run["last_page_scraped"], "LISTINGS_MAX_PAGES" in run["message"]) == (4, True)


def test_a_page_missing_in_mid_baseline_does_not_make_the_rest_news(project, portal):
    site = portal(size=15)
    site.pages[3] = Reply(status=404)
    project.crawl("discovery")
    site.pages.clear()
    site.market.add()

    project.crawl("discovery")
    assert (len(project.stored()), project.kinds()) == (16, ["new"])
    site.market.add(position=16)
    project.crawl("sweep")

    assert project.kinds() == ["new", "new"]


def test_an_error_page_is_not_the_end_because_the_first_page_had_an_extra_card(project, portal):
    site = portal(size=40, page_size=10)
    site.pages[1] = site.layout.results([site.market.invent(), *site.flats_on(1)], 1, True, 40)
    site.pages[3] = Reply("<p>We could not load them.</p>")

    project.crawl("discovery", status="partial")


def test_a_search_that_redirects_to_the_home_page_is_not_read_as_results(project, site):
    site.paths["/"] = site.layout.results([site.market.invent()], 1, False, 1)
    site.pages[1] = redirect("/")

    assert project.crawl("discovery", status="failed")["new_listings"] == 0
