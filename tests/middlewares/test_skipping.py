from dataclasses import replace

import pytest

from listings.demo.layout import Layout
from listings.demo.server import Reply
from tests.support.layouts import ImotLayout, WillhabenLayout
from tests.support.portal import redirect

MODIFIED = "Mon, 01 Mar 2027 08:00:00 GMT"


def with_etags(site):
    """The ETag is the market's state, so it changes for every page at once."""

    def after(call, reply):
        etag = f'"{len(site.market.history)}"'
        if reply.status == 200 and call.headers.get("if-none-match") == etag:
            return Reply(status=304)
        return replace(reply, headers={**reply.headers, "ETag": etag, "Last-Modified": MODIFIED})

    site.after = after


@pytest.mark.parametrize(
    ("layout", "name"),
    [
        (Layout(), None),
        (Layout(), "schema.org"),
        (ImotLayout(), "imot.bg"),
        (WillhabenLayout(3), "willhaben.at"),
    ],
)
def test_pages_that_differ_only_in_noise_are_skipped_by_every_spider(project, portal, layout, name):
    site = portal(layout=layout, site=name)
    assert site.results(1).body != site.results(1).body
    project.crawl("discovery")

    runs = [
        project.crawl("discovery"),
        project.crawl("sweep", stale_hours=0),
        project.crawl("verification", unseen_hours=0),
    ]

    assert [(r["processed_pages"], r["unchanged_pages"]) for r in runs] == [(0, 2), (0, 8), (0, 6)]
    assert {listing["consecutive_unchanged"] for listing in project.export("listings")} == {2}
    site.market.reprice(site.flats[0], 1000)
    site.market.rewrite(site.flats[5], "Another text.")
    project.crawl("sweep", stale_hours=0)
    assert project.kinds() == ["price_drop", "edited"]


def test_a_skipped_page_still_counts_as_a_sighting(project, site):
    project.advance(hours=23)
    project.crawl("discovery")
    project.advance(hours=23)

    assert project.crawl("verification")["listings_checked"] == 0


def test_force_reads_everything_and_finds_nothing(project, portal):
    site = portal()
    with_etags(site)
    project.crawl("discovery")

    run = project.crawl("sweep", "-a", "force=true", stale_hours=0)

    assert (run["processed_pages"], run["unchanged_pages"], project.news()) == (8, 0, [])
    assert not any("if-none-match" in call.headers for call in site.server.calls)
    assert {listing["consecutive_unchanged"] for listing in project.export("listings")} == {1}


def test_validators_are_sent_and_304_is_unchanged(project, portal):
    site = portal()
    with_etags(site)
    project.crawl("discovery")
    site.asked()

    run = project.crawl("sweep", stale_hours=0)

    sent = [
        (c.headers["if-none-match"], c.headers["if-modified-since"]) for c in site.server.calls[1:]
    ]
    assert (sent, run["unchanged_pages"]) == ([('"0"', MODIFIED)] * 8, 8)


def test_a_new_etag_is_not_kept_when_the_reader_fails(project, portal):
    site = portal()
    with_etags(site)
    project.crawl("discovery")
    site.market.reprice(site.flats[0], 1000)
    site.pages[1] = Reply("<html><script type='application/ld+json'>{")
    project.crawl("discovery", status="failed")
    site.pages.clear()

    project.crawl("discovery")

    assert project.kinds() == ["price_drop"]


def test_validators_do_not_follow_a_redirect(project, portal):
    site = portal()
    with_etags(site)
    project.crawl("discovery")
    site.adverts[site.flats.pop().id] = redirect("/flats")

    project.crawl("verification", unseen_hours=0)

    assert project.sql("select sum(strikes) from listing") == [(1,)]


def test_a_page_then_an_error_then_the_same_page_is_no_change(project, site):
    site.pages[1] = Reply(status=500)
    project.crawl("sweep", status="failed")
    site.pages.clear()

    assert project.crawl("sweep")["unchanged_pages"] == 2
    assert project.news() == []


@pytest.mark.both_databases
def test_a_page_that_could_not_be_committed_leaves_nothing_and_is_due_again(project, site):
    site.market.reprice(site.flats[0], 1000)
    site.market.reprice(site.flats[1], 2000)
    project.sql("create unique index refusal on price (currency) where price in ('1000', '2000')")
    assert "unique constraint" in project.crawl("discovery", status="failed")["message"].lower()
    assert project.news() == []
    project.sql("drop index refusal")

    project.crawl("discovery")

    assert [change["new"] for change in project.news()] == [1000, 2000]


def test_a_return_to_the_old_price_is_not_skipped(project, site):
    flat = site.flats[0]
    old = flat.price
    flat.price = 1000
    project.crawl("verification", unseen_hours=0)
    flat.price = old

    project.crawl("sweep")

    assert project.kinds() == ["price_drop", "price_rise"]


def test_another_reader_reads_again_and_reports_nothing(project, portal):
    site = portal(layout=ImotLayout(), site="imot.bg")
    project.crawl("discovery")
    for table, column in (
        *(("page_state", "reader"), ("sighting", "card_reader")),
        *(("listing", "price_reader"), ("listing", "detail_reader")),
    ):
        project.sql(f"update {table} set {column} = 'imot.bg/0'")
    project.sql(
        "update listing set title = 'as the old one read it', price = '7', last_price = '7'"
    )

    run = project.crawl("sweep", stale_hours=0)

    assert (run["processed_pages"], project.news()) == (8, [])
    assert project.stored()[site.flats[0].id]["price"] == site.flats[0].price
    site.market.reprice(site.flats[0], 1000)
    project.crawl("sweep")
    assert project.kinds() == ["price_drop"]
