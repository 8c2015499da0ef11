"""A source whose address is one advert."""

import pytest

from listings.demo.server import Reply
from tests.support.portal import CHALLENGE, redirect


def address(site, flat):
    return site.server.origin + site.layout.advert_path(flat)


@pytest.fixture
def tip(project, portal):
    """A portal whose first flat is the only source."""
    site = portal()
    site.paths["/"] = Reply("<h1>Welcome</h1>")
    project.watch({"id": "tip", "url": address(site, site.flats[0])})
    return site


def test_an_added_advert_is_followed_for_its_price_and_its_removal(project, portal, hook):
    site = portal()
    flat = site.flats[0]
    project.watch()
    site.paths["/s/x1"] = redirect(address(site, flat))

    added = project.listings("add", f"{site.server.origin}/s/x1", "--id", "tip")

    assert (added.code, "followed" in added.err, flat.title in added.out) == (0, True, True)
    assert address(site, flat) in (project.folder / "sources.yaml").read_text()
    assert project.listings("run").code == 0
    (stored,) = project.export("listings")
    assert (stored["price"], stored["description"]) == (flat.price, flat.description)
    assert (hook.take(), project.news()) == ([], [])
    for price in (flat.price // 2, flat.price):
        site.market.reprice(flat, price)
        project.crawl("discovery")
    site.market.remove(flat)
    for _ in range(2):
        project.advance(hours=1)
        project.crawl("discovery")
    assert project.kinds() == ["price_drop", "price_rise", "removed"]
    assert len(hook.take()) == 3
    assert project.crawl("discovery")["requests"] == 0
    assert site.asked()[0] == []


def test_a_site_that_is_gone_or_blocks_breaks_the_source_and_removes_nothing(project, tip, hook):
    project.crawl("discovery")

    for reply, status in ((Reply(status=404), "partial"), (CHALLENGE, "blocked")):
        tip.after = lambda call, usual, reply=reply: usual if "robots" in call.path else reply
        for _ in range(2):
            project.advance(hours=2)
            project.crawl("discovery", status=status)
    assert project.listings("status").code == 1
    tip.after = lambda call, usual: usual
    project.crawl("discovery")

    assert project.news() == []
    assert [("Broken" in told, "Recovered" in told) for told in hook.take()][-1] == (False, True)


@pytest.mark.parametrize("first", ["tip", "flats"])
def test_a_search_that_shows_it_too_has_the_same_listing(project, tip, hook, first):
    flat = tip.flats[0]
    project.watch({"id": "tip", "url": address(tip, flat)}, tip.source())
    project.crawl("discovery", "-a", f"source={first}")
    project.crawl("discovery")
    tip.market.reprice(flat, flat.price - 1000)

    assert project.listings("run").code == 0

    assert (len(project.stored()), project.stored()[flat.id]["sources"]) == (6, ["flats", "tip"])
    assert (project.kinds(), len(hook.take())) == (["price_drop"], 1)


def test_another_address_is_followed_in_its_place(project, tip, hook):
    project.crawl("discovery")
    project.watch({"id": "tip", "url": address(tip, tip.flats[1])})
    project.crawl("discovery")
    assert [row["is_active"] for row in project.export("listings")] == [False, True]

    project.watch(tip.source("tip"))
    project.crawl("discovery")

    assert [row["is_active"] for row in project.export("listings")] == [True] * 6
    assert hook.take() == []


def test_a_search_that_led_to_its_only_result_is_a_search_once_it_has_more(project, portal):
    site = portal(size=1)
    site.pages[1] = redirect(address(site, site.flats[0]))
    project.crawl("discovery")
    del site.pages[1]
    flat = site.market.add()
    flat.published_at = flat.modified_at = project.now

    project.crawl("sweep")

    assert [(change["kind"], change["title"]) for change in project.news()] == [("new", flat.title)]
