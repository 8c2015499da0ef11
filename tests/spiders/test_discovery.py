import pytest

from listings.demo.server import Reply
from tests.support.layouts import ImotLayout, WillhabenLayout
from tests.support.portal import ids, pages


@pytest.fixture
def long_site(project, visited_portal):
    return visited_portal(
        lambda: project.crawl("discovery", discovery_max_details=0), size=60, page_size=5
    )


def test_first_run_walks_every_page_and_is_a_baseline(project, portal):
    site = portal(size=60, page_size=5)

    run = project.crawl("discovery")

    assert site.asked() == (pages(1, 12), ids(site.flats[:50]))
    assert (run["new_listings"], run["last_page_scraped"]) == (60, 12)
    assert (run["requests"], run["processed_pages"]) == (1 + 12 + 50, 62)
    changes = project.export("changes")
    assert [(change["kind"], change["baseline"]) for change in changes] == [("new", True)] * 60
    stored = project.stored()
    assert [stored[flat.id]["price"] for flat in site.flats] == [flat.price for flat in site.flats]
    assert stored[site.flats[0].id]["description"] == site.flats[0].description
    assert stored[site.flats[-1].id]["description"] is None
    assert {listing["change_count"] for listing in stored.values()} == {0}


def test_stops_after_five_familiar_pages(project, long_site):
    run = project.crawl("discovery")

    assert long_site.asked() == (pages(1, 5), [])
    assert (run["unchanged_pages"], run["processed_pages"], run["feed"]) == (5, 0, [])
    assert "5 skipped as unchanged" in run["log"]


def test_a_new_listing_restarts_the_count_and_only_it_is_read(project, long_site):
    flat = long_site.market.add(position=17)

    run = project.crawl("discovery")

    assert long_site.asked() == (pages(1, 9), [flat.id])
    assert [(c["kind"], c["new"]) for c in project.news()] == [("new", flat.price)]
    assert [item["description"] for item in run["feed"]] == [flat.description]
    assert {(item["type"], item["external_id"]) for item in run["feed"]} == {("listing", flat.id)}


def test_bumped_adverts_do_not_hide_a_new_one_below_them(project, long_site):
    flat = long_site.market.add()
    for old in long_site.flats[-19:]:
        long_site.market.bump(old)

    project.crawl("discovery")

    assert long_site.asked() == (pages(1, 9), [flat.id])


@pytest.mark.parametrize("card", ["pinned", "known", "never seen"])
def test_a_paid_card_on_every_page_does_not_keep_it_going(project, long_site, card):
    organic, market = long_site.flats_on, long_site.market
    paid = {
        "pinned": lambda: market.live[-1],
        "known": lambda: market.random.choice(market.live[30:]),
        "never seen": market.invent,
    }[card]
    long_site.flats_on = lambda number: [paid(), *organic(number)]

    project.crawl("discovery")

    assert long_site.asked()[0] == pages(1, 5)


def test_paid_cards_that_the_site_marks_are_stored_but_are_not_news(project, portal):
    site = portal(size=40, page_size=4, layout=WillhabenLayout(4), site="willhaben.at")
    project.crawl("discovery", discovery_max_details=0)
    site.asked()
    organic = site.flats_on

    def with_top_advert(number):
        flats, top = organic(number), site.market.invent()
        site.layout.top_adverts.add(top.id)
        return [*flats[: number % 4], top, *flats[number % 4 :]]

    site.flats_on = with_top_advert
    run = project.crawl("discovery", discovery_max_details=0)

    assert (site.asked()[0], run["new_listings"]) == (pages(1, 5), 5)


def test_a_flood_of_new_listings_is_followed_to_its_end(project, long_site):
    for _ in range(35):
        long_site.market.add()

    run = project.crawl("discovery", discovery_max_details=0)

    assert (long_site.asked(), run["new_listings"]) == ((pages(1, 12), []), 35)


def test_does_not_stop_early_where_the_order_is_not_newest_first(project, portal):
    site = portal(size=27, layout=ImotLayout(), site="imot.bg")
    project.crawl("discovery", discovery_max_details=0)
    site.asked()
    flat = site.market.add(position=27)

    project.crawl("discovery")

    assert site.asked() == (pages(1, 10), [flat.id])
    assert project.kinds() == ["new"]


def test_a_baseline_cut_short_is_finished_later_and_real_news_is_still_news(project, portal):
    site = portal(size=100, page_size=4)
    project.settings["LISTINGS_DISCOVERY_MAX_DETAILS"] = 0
    site.pages[21] = Reply(status=503)
    assert project.crawl("discovery", status="partial")["last_page_scraped"] == 20
    assert "baseline unfinished" in project.listings("status").out
    site.pages.clear()
    site.asked()
    arrival = site.market.add()
    for flat in site.flats[30:33]:
        site.market.remove(flat)

    project.crawl("discovery")

    assert site.asked()[0] == pages(1, 6) + pages(15, 25)
    assert set(ids(site.flats)) <= set(project.stored())
    assert [change["new"] for change in project.news()] == [arrival.price]
    project.crawl("discovery")
    assert site.asked()[0] == pages(1, 5)


def test_an_address_pasted_from_a_later_page_starts_at_the_first(project, portal):
    site = portal(size=9)
    project.watch(site.source(url=f" {site.url}?page=3 "))

    assert project.crawl("discovery")["new_listings"] == 9


def test_an_advert_in_two_sources_is_one_listing(project, site):
    project.watch(site.source(), site.source("cheap", url=f"{site.url}?cheap=1"))

    run = project.crawl("discovery", "-a", "source=cheap")

    assert (run["new_listings"], site.asked()) == (0, ([1, 2], []))
    assert [listing["sources"] for listing in project.export("listings")] == [
        ["cheap", "flats"]
    ] * 6
    site.market.reprice(site.flats[0], 1000)
    project.crawl("discovery")
    assert project.kinds() == ["price_drop"]
