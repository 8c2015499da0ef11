"""Each switch of the rental portal does what it says."""

import json
import re
import socket
from datetime import UTC, datetime

import pytest

from listings.demo.rental_portal import RentalPortal, Switches
from listings.demo.rentals import Rentals
from listings.demo.server import Call, Reply


@pytest.fixture
def site():
    return RentalPortal(Rentals(30), page_size=100)


def ask(site, target="/flats?max_price=1200"):
    return site(Call(target, {"host": "old.example"}))


def offers(site):
    data = json.loads(re.search(r'ld\+json">(.*?)</script>', ask(site).body)[1])
    items = (element["item"] for element in data["itemListElement"])
    return {item["identifier"]: item["offers"]["priceSpecification"] for item in items}


def test_an_old_advert_is_cut_into_the_search(site):
    dear = next(rental for rental in site.market.live.values() if rental.rent > 1200)
    assert dear.id not in offers(site)

    site.market.reprice(dear, 1150)
    assert list(offers(site)).index(dear.id) > 0
    site.switches.sorts_by_modification = True
    assert next(iter(offers(site))) == dear.id


def test_a_renewed_advert_is_on_top_and_its_earlier_page_gone(site):
    oldest = site.matches(1200)[-1]

    site.market.bump(oldest, with_new_id=True)

    assert next(iter(offers(site))) == oldest.id != oldest.first_id
    assert ask(site, f"/flat/{oldest.first_id}/a").status == 404


def test_the_results_mislead(site):
    usual = list(offers(site))

    site.switches = Switches(empty_answers=1, cap=5)
    assert [list(offers(site)), list(offers(site))] == [[], usual[:5]]
    site.switches = Switches(imported_at=datetime.now(UTC))
    assert sorted(usual) == sorted(shuffled := list(offers(site))) != shuffled != usual
    site.switches = Switches(unfiltered_with=[])
    assert len(offers(site)) == 30 > len(usual)


def test_a_cache_serves_two_copies_in_turn(site):
    rental, site.switches.caches_results = site.market.add(1000), True
    ask(site)

    site.market.reprice(rental, 900)

    assert [offers(site)[rental.id]["price"] for _ in range(4)] == ["1000", "900"] * 2


@pytest.mark.parametrize(
    ("switches", "shown"),
    [
        (Switches(shows_dollars=True), ("1080", "USD", "month")),
        (Switches(shows_weekly_rents=True), ("231", "EUR", "week")),
        (Switches(exchange_rate=0.998), ("998", "EUR", "month")),
    ],
)
def test_a_rent_is_restated(site, switches, shown):
    rental, site.switches = site.market.add(1000), switches
    offer = offers(site)[rental.id]
    assert (offer["price"], offer["priceCurrency"], offer["unitText"]) == shown


def test_the_site_fails_blocks_and_moves(site):
    site.switches = Switches(failing_adverts={"4100001"})
    assert [ask(site, f"/flat/410000{n}/a").status for n in (1, 2)] == [500, 200]
    site.switches = Switches(blocks=True)
    assert ask(site).status == 403
    site.switches = Switches(moved_to="http://new.example")
    assert ask(site) == Reply("", 301, {"Location": "http://new.example/flats?max_price=1200"})


def test_a_server_is_unreachable_for_a_while(serve):
    server = serve(lambda call: Reply())

    with server.unreachable(), pytest.raises(ConnectionRefusedError):
        socket.create_connection(server.server_address)
    socket.create_connection(server.server_address).close()
