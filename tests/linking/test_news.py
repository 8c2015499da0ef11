"""What is recorded and told of relistings and twins."""

from decimal import Decimal

import pytest

from listings.property.queries import listings, marks
from listings.store.database import transaction


@pytest.fixture
def removed(board):
    """Offered for 82 days, and gone for 12."""
    listing_id = board.post()
    board.wait(82)
    board.sweep()
    board.remove(listing_id)
    board.wait(12)
    board.messages()
    return listing_id


@pytest.fixture
def live(board):
    listing_id = board.post()
    board.messages()
    return listing_id


@pytest.mark.both_databases
@pytest.mark.parametrize("site", ["a", "b"])
def test_a_relisting_is_recorded_besides_new_and_told_once(board, removed, site):
    again = board.post(site, price=285_000)
    board.change(again, title="Flat with a courtyard view")

    [change] = board.changes("relisted")
    assert (change["listing_id"], change["old"], change["new"]) == (again, 300_000, 285_000)
    assert [change["listing_id"] for change in board.changes("new")] == [removed, again]
    [message] = board.messages()
    assert message.startswith("Relisted: Flat by the courtyard\n300,000 → 285,000 EUR (-5.0%)")
    assert "back after 12 days, 5% cheaper, first seen 94 days ago" in message


@pytest.mark.parametrize(
    ("rule", "price", "headings"),
    [
        ({"changes": ["new"]}, 300_000, ["Relisted"]),
        ({"changes": ["relisted"]}, 300_000, ["Relisted"]),
        ({"changes": ["new", "relisted", "price_drop"]}, 285_000, ["Relisted"]),
        ({"changes": ["price_drop"]}, 285_000, ["Relisted"]),
        ({"changes": ["price_drop"]}, 300_000, []),
        ({"changes": ["price_drop"], "min_drop_percent": 6}, 285_000, []),
        ({"max_price": 280_000}, 285_000, []),
    ],
)
def test_which_rules_hear_of_a_relisting(board, removed, rule, price, headings):
    board.tell(**rule)

    board.post(price=price)

    assert board.headings() == headings


def test_an_advert_that_dropped_out_of_the_results_counts_as_gone(board, live):
    board.post(sqm_total=40, description=None)
    board.wait(3)
    board.sweep(without=[live])

    again = board.post()

    assert [change["listing_id"] for change in board.changes("relisted")] == [again]


def test_the_earlier_price_is_the_last_one_asked(board, removed):
    second = board.post(price=290_000)
    board.change(second, price=Decimal(280_000))
    board.remove(second)
    board.wait(2)

    board.post(price=275_000)

    assert [change["old"] for change in board.changes("relisted")] == [300_000, 280_000]


def test_a_property_with_a_live_advert_is_not_relisted(board, live):
    board.post("b")
    board.sweep()
    board.remove(live)
    board.wait(10)

    again = board.post()

    assert board.are_one(live, again)
    assert board.changes("relisted") == board.messages() == []


@pytest.mark.parametrize("price", [300_000, 310_000, None])
def test_a_twin_that_is_no_cheaper_is_recorded_and_not_told(board, live, price):
    twin = board.post("b", price=price)

    assert board.are_one(live, twin)
    assert len(board.changes("new")) == 2
    assert board.messages() == []


def test_a_cheaper_twin_is_told(board, live):
    board.post("b", price=291_000)

    [message] = board.messages()
    assert message.startswith("Cheaper elsewhere: ")
    assert "3% cheaper than its other advert, on a.example" in message


def test_a_twin_is_new_to_a_rule_that_never_showed_the_first(board):
    board.tell(sources=["b"])
    board.post()

    board.post("b")

    assert board.headings() == ["New"]


def test_a_drop_on_every_portal_is_told_once(board, live):
    twin = board.post("b")

    for listing_id in (live, twin):
        board.change(listing_id, price=Decimal(280_000))

    assert board.headings() == ["Price drop"]


def test_a_property_is_gone_only_with_its_last_advert(board, live):
    twins = board.post("b"), board.post("c")
    board.sweep()
    board.tell(changes=["removed"])

    board.remove(live)
    assert board.messages() == []

    board.remove(*twins)
    assert board.headings() == ["Removed"]


def test_a_hidden_flat_stays_hidden_when_it_is_posted_again(board, removed):
    with transaction():
        marks.save(removed, "hidden")

    board.post(price=285_000)

    assert board.messages() == []


def test_a_twin_that_is_not_watched_silences_neither_a_drop_nor_a_removal(board, live):
    board.tell(changes=["price_drop", "removed"])
    dearer = board.post("b", price=320_000)
    assert board.are_one(live, dearer)
    with transaction():
        listings.update(listings.get(live), unwatched_since=board.now)

    board.change(dearer, price=Decimal(310_000))
    board.remove(dearer)

    assert board.headings() == ["Price drop", "Removed"]
