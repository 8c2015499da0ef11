"""What is missing from a list that was read whole has its page checked at once."""

import pytest

from listings.demo.server import Reply


@pytest.mark.both_databases
def test_it_is_off_offer_after_one_run_and_told_after_the_next(project, hunt):
    search = hunt(size=6)
    flat, last_seen = search.shown()[2], project.stored()
    search.market.remove(flat)
    search.wait(days=1)

    assert project.listings("run").code == 0
    assert search.adverts_asked().count(flat.id) == 1
    assert (project.stored()[flat.id]["is_active"], project.kinds()) == (False, [])

    assert search.crawl() == [("Removed", flat.id)]
    ((gone_at,),) = project.sql("select gone_at from market_entry where gone_at is not null")
    assert gone_at[:16] == last_seen[flat.id]["last_seen_at"][:16]


def test_one_that_is_back_before_its_second_strike_was_never_gone(project, hunt):
    search = hunt(size=6)
    flat = search.shown()[2]
    search.market.remove(flat)
    search.crawl()
    search.market.live[flat.id] = flat

    assert (search.crawl(), project.kinds()) == ([], [])
    assert project.stored()[flat.id]["is_active"]


def test_one_whose_page_outlasts_its_card_is_asked_for_less_and_less_often(hunt):
    search = hunt(size=2, max_price=1500, before=lambda search: search.market.add(rent=1490))
    flat = search.shown()[0]
    search.market.reprice(flat, 1600)

    told = [alert for _ in range(5) for alert in search.crawl()]

    assert told == [("Price rise", flat.id)]
    assert search.adverts_asked() in ([flat.id] * 2, [flat.id] * 3)


def test_nothing_is_removed_while_every_adverts_page_is_gone(project, hunt):
    search = hunt(size=6)
    search.market.remove(search.shown()[2])
    portal = search.server.answer
    search.server.answer = lambda call: Reply(status=404) if "/flat/" in call.path else portal(call)

    search.crawl()
    search.crawl()

    assert (project.kinds(), "nothing was struck" in search.last.err) == ([], True)


def test_the_stock_is_right_after_more_removals_than_one_job_checks(project, hunt):
    search = hunt(size=12)
    for rental in search.shown()[2:7]:
        search.market.remove(rental)
    search.wait(days=4)

    project.listings("run", verification_max=2)

    assert sum(listing["is_active"] for listing in project.export("listings")) == 7
