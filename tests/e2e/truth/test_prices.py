"""Stale copies, other currencies and exchange rates, through the real commands."""

import re

import pytest

from listings.demo.server import Reply


def history(project, flat):
    return [entry["price"] for entry in project.stored()[flat.id]["price_history"]]


def cut(search, flat, by=100):
    search.market.reprice(flat, flat.rent - by)
    return [("Price drop", flat.id)]


@pytest.mark.parametrize("cached", ["results", "results and adverts"])
def test_a_cache_that_serves_old_and_new_in_turn_gives_one_change(project, hunt, cached):
    def before(search):
        search.switches.caches_results = True
        search.switches.caches_adverts = "adverts" in cached

    search = hunt(size=3, before=before)
    drop = cut(search, search.shown()[0])

    told = [alert for _ in range(5) for alert in search.crawl()]

    assert (told, project.kinds()) == (drop, ["price_drop"])


def test_a_price_that_really_goes_back_is_told_in_the_same_run(project, hunt):
    search = hunt(size=3)
    flat = search.shown()[0]
    assert cut(search, flat) == search.crawl()
    search.market.reprice(flat, flat.rent + 100)

    assert search.crawl() == [("Price rise", flat.id)]
    assert history(project, flat) == [flat.rent, flat.rent - 100, flat.rent]


def test_a_stale_card_does_not_bring_a_removed_advert_back(project, hunt):
    search = hunt(size=3)
    flat = search.shown()[0]
    search.market.remove(flat)
    assert search.crawl() + search.crawl() == [("Removed", flat.id)]
    search.market.live[flat.id], portal = flat, search.server.answer
    search.server.answer = lambda call: Reply(status=404) if flat.id in call.path else portal(call)

    assert (search.crawl(), project.kinds()) == ([], ["removed"])


def test_another_currency_for_one_run_loses_neither_a_cut_nor_an_arrival(project, hunt):
    search = hunt(size=5, page_size=10)
    flat, arrival = search.shown()[2], search.market.add()
    drop, search.switches.shows_dollars = cut(search, flat), True

    assert search.crawl() == [("New", arrival.id)]
    search.switches.shows_dollars = False
    assert search.crawl() + search.crawl("sweep") == drop

    assert project.kinds() == ["new", "price_drop"]
    assert history(project, flat) == [flat.rent + 100, flat.rent]
    assert history(project, arrival) == [arrival.rent]


def test_another_currency_for_good_is_taken_over_with_its_cuts(project, hunt):
    search = hunt(size=5, page_size=10)
    first, second = search.shown()[:2]
    drop, search.switches.shows_dollars = cut(search, first), True

    assert search.crawl() + search.crawl() == drop
    assert cut(search, second) == search.crawl("sweep")
    assert {listing["currency"] for listing in project.export("listings")} == {"USD"}
    assert project.kinds() == ["price_drop"] * 2


def test_prices_that_follow_an_exchange_rate_are_no_changes_and_hide_none(project, hunt):
    search = hunt(size=11)
    flat, told = search.shown()[7], []
    for day, rate in enumerate((0.998, 0.995, 0.996, 0.993)):
        search.wait(days=1)
        search.switches.exchange_rate = rate
        drop = cut(search, flat, by=30) if day == 2 else []
        told += search.crawl("sweep")
        assert told[-1:] == drop or not drop

    assert project.kinds() == ["price_drop"]
    assert project.stored()[flat.id]["price"] == search.portal.euros(flat)


def test_prices_that_drifted_are_no_changes_when_they_come_back_from_another_currency(hunt):
    search = hunt(size=8, page_size=10)
    search.switches.exchange_rate = 1.003
    told = search.crawl()
    search.switches.shows_dollars = True
    told += search.crawl() + search.crawl()
    search.switches.shows_dollars = False

    assert told + search.crawl() == []


def test_a_landlord_who_cuts_every_rent_is_believed(hunt):
    search = hunt(size=5)
    drops = [alert for flat in search.shown() for alert in cut(search, flat, by=25)]

    assert search.crawl() == sorted(drops)


def test_rents_that_are_restated_by_the_week_are_no_change(project, hunt):
    search = hunt(size=5)
    search.switches.shows_weekly_rents = True

    assert (search.crawl("sweep"), project.kinds()) == ([], [])


def test_a_cache_that_is_stale_for_whole_runs_gives_one_alert(project, hunt):
    search = hunt(size=3)
    project.tell({"to": search.hook.url})
    flat, told = search.shown()[0], []
    for step in (-100, 100, -100, 100, -100):
        flat.price += step
        told += search.crawl()

    assert told == [("Price drop", flat.id)]


def test_cards_that_all_move_while_their_pages_do_not_are_not_believed(project, hunt):
    search = hunt(size=5)

    def lower(found):
        return f'"price": "{int(found[1]) * 9 // 10}"'

    search.rewrite = lambda b: re.sub(r'"price": "(\d+)"', lower, b) if "ItemList" in b else b

    assert (search.crawl(), len(search.adverts_asked())) == ([], 2)
    search.rewrite = str
    assert (search.crawl(), project.kinds()) == ([], [])


def test_a_card_that_names_what_it_was_converted_from_changes_only_with_that(project, serve):
    baht, rate = [4_500_000, 5_200_000, 6_100_000, 7_300_000], [38.0]

    def results(call):
        cards = "".join(
            f'<article><h2><a href="/condo/{710_000 + n}">Condo {n} in Jomtien</a></h2>'
            f'<p class="price">€{round(price / rate[0], -3):,.0f}</p>'
            f"<small>Converted from ฿{price:,}</small><p>2 bedrooms · 6{n} m²</p></article>"
            for n, price in enumerate(baht)
        )
        return Reply(f'<html lang="en"><body><h1>Condos for sale</h1>{cards}</body></html>')

    project.watch({"id": "condos", "url": f"{serve(results).origin}/condos"})
    project.crawl("discovery", discovery_max_details=0)
    rate[0], baht[1] = 39.0, 5_100_000
    project.crawl("discovery", discovery_max_details=0)

    assert [(c["kind"], c["new"]) for c in project.news()] == [("price_drop", 131_000)]
