import threading
from dataclasses import replace

import pytest

from listings.demo.layout import Layout
from listings.demo.server import Reply
from tests.support.layouts import ImotLayout, WillhabenLayout
from tests.support.portal import CHALLENGE, ids, redirect

BANNER = (
    '{"@type": "Product", "name": "Moving boxes", "offers": {"price": 49, "priceCurrency": "EUR"}}'
)
EVIDENCE = {
    "404": Reply(status=404),
    "410": Reply(status=410),
    "redirect to the search": redirect("/flats"),
    "notice": Reply("<h1>Sorry</h1><p>This listing is no longer available.</p>"),
    "notice with a banner price": Reply(
        f'<script type="application/ld+json">{BANNER}</script><h1>Page not found</h1><b>49 €</b>'
    ),
}
NO_EVIDENCE = {
    "403": (Reply(status=403), "blocked"),
    "429": (Reply(status=429, headers={"Retry-After": "0"}), "blocked"),
    "challenge": (CHALLENGE, "blocked"),
    "challenge as 404": (replace(CHALLENGE, status=404), "blocked"),
    "500": (Reply(status=500), "partial"),
    "blank": (Reply("<html></html>"), "partial"),
    "redirect to a login": (redirect("/login"), "partial"),
    "cut off": (
        Reply("<html>", headers={"Content-Length": "99", "Connection": "close"}),
        "partial",
    ),
}


def take_off(project, site, reply=None):
    """Take the first flat out of the results, and let a day pass in which the rest are seen."""
    flat = site.flats[0]
    site.market.remove(flat)
    if reply:
        site.adverts[flat.id] = reply
    project.advance(hours=25)
    project.crawl("sweep", sweep_max_details=0)
    site.asked()
    return flat


def verify_twice(project, **expected):
    project.crawl("verification", **expected)
    project.advance(hours=1)
    return project.crawl("verification", **expected)


@pytest.mark.parametrize("reply", EVIDENCE.values(), ids=EVIDENCE)
def test_two_strikes_make_a_listing_inactive(project, site, reply):
    flat = take_off(project, site, reply)

    assert project.crawl("verification")["feed"] == []
    assert project.stored()[flat.id]["is_active"]
    project.advance(hours=1)
    run = project.crawl("verification")

    assert (run["listings_checked"], run["listings_marked_inactive"]) == (1, 1)
    (item,) = run["feed"]
    assert (item["external_id"], item["is_active"], item["price"]) == (flat.id, False, flat.price)
    assert (project.kinds(), len(project.stored())) == (["removed"], 6)


@pytest.mark.parametrize(
    ("layout", "name"), [(ImotLayout(), "imot.bg"), (WillhabenLayout(3), "willhaben.at")]
)
def test_each_portals_own_way_of_saying_gone(project, portal, layout, name):
    site = portal(layout=layout, site=name)
    project.crawl("discovery")
    take_off(project, site)

    verify_twice(project)

    assert project.kinds() == ["removed"]


def test_a_redirect_that_says_expired_counts_though_robots_forbids_its_target(project, portal):
    site = portal(layout=WillhabenLayout(3), site="willhaben.at")
    site.paths["/robots.txt"] = Reply("User-agent: *\nDisallow: /*fromExpiredAdId")
    project.crawl("discovery")
    take_off(project, site)

    verify_twice(project)

    assert project.kinds() == ["removed"]


def test_many_adverts_may_redirect_to_one_search(project, site):
    for flat in site.flats[:3]:
        site.market.remove(flat)
        site.adverts[flat.id] = redirect("/flats")
    project.advance(hours=25)

    assert verify_twice(project)["listings_marked_inactive"] == 3


@pytest.mark.parametrize(("reply", "status"), NO_EVIDENCE.values(), ids=NO_EVIDENCE)
def test_trouble_is_never_a_strike(project, site, reply, status):
    site.paths["/login"] = Reply("<h1>Sign in</h1><form><input name=user></form>")
    take_off(project, site, reply)

    verify_twice(project, status=status)

    assert project.sql("select distinct strikes, is_active from listing") == [(0, True)]


def test_a_time_out_is_never_a_strike(project, site):
    release = threading.Event()
    take_off(project, site, lambda: (release.wait(), Reply(status=404))[-1])

    project.crawl("verification", status="partial", DOWNLOAD_TIMEOUT=1, RETRY_TIMES=0)

    release.set()
    assert project.sql("select max(strikes) from listing") == [(0,)]


def test_strikes_are_at_least_an_hour_apart(project, site):
    flat = take_off(project, site)
    project.crawl("verification")
    project.advance(minutes=50)

    assert project.crawl("verification")["requests"] == 0
    assert project.stored()[flat.id]["is_active"]


def test_a_sighting_clears_the_strikes(project, site):
    flat = take_off(project, site)
    project.crawl("verification")
    site.flats.insert(0, flat)
    project.crawl("discovery")
    take_off(project, site)

    project.crawl("verification")

    assert project.stored()[flat.id]["is_active"]


@pytest.mark.both_databases
def test_a_listing_that_comes_back_on_the_very_same_page_is_returned(project, site):
    flat = site.flats[-1]
    site.market.remove(flat)
    project.advance(hours=25)
    verify_twice(project)
    site.flats.append(flat)

    run = project.crawl("discovery")

    assert project.kinds() == ["removed", "returned"]
    assert [(item["external_id"], item["is_active"]) for item in run["feed"]] == [(flat.id, True)]
    assert len(project.stored()[flat.id]["price_history"]) == 1


def test_checks_the_longest_unseen_first_and_only_after_a_day(project, site):
    project.advance(hours=23)
    project.crawl("sweep", sweep_pages=1, sweep_max_details=0)
    assert project.crawl("verification")["listings_checked"] == 0
    project.advance(hours=30)
    site.asked()

    run = project.crawl("verification", verification_max=4)

    assert site.asked() == ([], ids([*site.flats[3:], site.flats[0]]))
    assert (run["listings_checked"], run["unchanged_pages"]) == (4, 4)
    assert project.crawl("verification")["listings_checked"] == 2


def test_records_a_price_that_it_meets_once(project, site):
    site.market.reprice(site.flats[0], 1000)

    project.crawl("verification", unseen_hours=0)
    project.crawl("sweep")

    assert project.kinds() == ["price_drop"]


@pytest.mark.parametrize("broken", ["everything", "every advert"])
def test_nothing_is_struck_when_the_site_says_gone_for_what_is_not(project, site, broken):
    site.adverts = {flat.id: Reply(status=404) for flat in site.flats}
    if broken == "everything":
        site.pages[1] = Reply(status=404)
    project.settings["LISTINGS_UNSEEN_HOURS"] = 0

    run = verify_twice(project, status="partial")

    assert "nothing was struck" in run["message"]
    assert run["requests"] <= 1 + 6 + 2
    assert project.sql("select max(strikes) from listing") == [(0,)]


def test_nothing_is_struck_when_a_listing_seen_today_is_gone_too(project, site):
    take_off(project, site)
    site.adverts = {flat.id: Reply(status=404) for flat in site.flats}

    run = project.crawl("verification", status="partial")

    assert (run["listings_checked"], run["requests"]) == (1, 1 + 1 + 2)
    assert project.sql("select max(strikes) from listing") == [(0,)]


def test_a_broken_site_is_not_asked_for_all_its_listings(project, portal):
    site = portal(size=60, page_size=30)
    project.crawl("discovery", discovery_max_details=0)
    site.after = lambda call, reply: Reply(status=404)

    assert project.crawl("verification", unseen_hours=0, status="partial")["listings_checked"] == 25


def test_a_redirect_to_the_same_adverts_new_address_is_no_strike(project, site):
    flat = take_off(project, site)
    old_path = site.layout.advert_path(flat)
    flat.title = "Now with a garage"
    site.paths[old_path] = redirect(site.layout.advert_path(flat))
    site.adverts[flat.id] = Layout().advert(flat, [])

    project.crawl("verification")

    assert project.kinds() == ["edited"]


def test_a_redirect_to_another_advert_is_not_taken_for_it(project, site):
    flat = take_off(project, site, redirect(site.layout.advert_path(site.flats[3])))

    verify_twice(project)

    assert project.kinds() == ["removed"]
    assert project.stored()[flat.id]["price"] == flat.price


def test_one_dead_card_on_the_search_page_does_not_stop_removals_for_good(project, site):
    take_off(project, site)
    site.adverts[site.flats[0].id] = Reply(status=404)
    project.crawl("verification", status="partial")

    verify_twice(project)

    assert project.kinds() == ["removed"]
