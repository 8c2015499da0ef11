"""A price among those of like properties."""

import random
from decimal import Decimal
from math import inf
from statistics import median

import pytest

from listings.items import Advert
from listings.linking.queries import properties
from listings.market.queries import ranking
from listings.market.queries.comparables import standing
from listings.market.standing import Comparables, Standing, least_shown_as
from listings.property.comparison_group import deal_by_price, kind_of
from listings.property.neighbourhood import neighbourhood
from listings.property.queries import listings
from listings.store.database import is_postgres, open_database, transaction
from listings.store.models import database
from tests.market.town import START


def place(district=None, postcode=None, address=None, site="a.at"):
    found = neighbourhood(site, district, postcode, address)
    return found and found.key


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (("Витоша", None, "град София, Витоша, ул. Липа 3"), (None, None, "гр. СОФИЯ, кв. Витоша")),
        (("Дружба 1", None, "град София, Дружба 1"), (None, None, "София, Дружба 1")),
        (("Altstadt", "8010", "Am Hof, 8010 Graz"), ("ALTSTADT ", "8020", "Ring 2, 8020 Graz")),
        (("Centre", None, "Mill Street, Leeds"), ("centre", None, "4 Oak Road, Centre, Leeds")),
        ((None, "1040", None), (None, None, "Gentzgasse 1400, 1040 Wien")),
        ((None, None, "40223 Düsseldorf (Bilk)"), (None, "40223", "Düsseldorf - Bilk")),
        ((None, "ct6 6DL", None), (None, None, "Cecil Park, Herne Bay CT6")),
        ((None, None, "1034 TB Amsterdam"), (None, "1034 XY", None)),
        ((None, None, "1200 Main St, Austin, TX 78701"), (None, "78701", None)),
        ((None, None, "Dahlem, Berlin, Deutschland"), (None, None, "Berlin, Dahlem")),
    ],
)
def test_spellings_of_one_neighbourhood(one, other):
    assert place(*one) == place(*other) is not None


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (("Център", None, "град София, Център"), ("Център", None, "град Варна, Център")),
        (("Centre", "1010", "1 Mill Street"), ("Centre", "8010", "2 Mill Street")),
        (("Centre", None, None, "a.at"), ("Centre", None, None, "b.at")),
        ((None, "1040", None, "a.at"), (None, "1040", None, "a.be")),
        ((None, None, "София, Дружба 1"), (None, None, "София, Дружба 2")),
    ],
)
def test_namesakes_are_apart(one, other):
    assert place(*one) != place(*other)


@pytest.mark.parametrize("address", [None, "", "12 Linden Street", "Am Graben 5", "(, )"])
def test_a_street_alone_is_no_neighbourhood(address):
    assert place(" ", " ", address) is None


@pytest.mark.parametrize(
    ("stated", "title", "kind"),
    [
        ("2-СТАЕН", None, "flat"),
        ("Dachgeschoßwohnung", "Haus im Haus", "flat"),
        ("ApartmentComplex", None, "flat"),
        ("SingleFamilyResidence", None, "house"),
        ("ГАРАЖ, ПАРКОМЯСТО", None, "parking"),
        ("Hotel", None, "hotel"),
        (None, "Продава Гараж в София", "parking"),
        (None, "Baugrundstück mit Haus", "plot"),
        (None, "5-Zimmer-Reihenhaus", "house"),
        (None, "Sunny home with garage", "flat"),
        (None, "3 Zimmer, Garage, Lift", "flat"),
        (None, None, "flat"),
    ],
)
def test_the_kind_is_the_stated_one_or_the_titles_subject(stated, title, kind):
    assert kind_of(stated, title) == kind


@pytest.mark.parametrize(
    ("offer", "deal"),
    [
        ((1224, "EUR", 72), "rent"),
        ((630, "EUR", None), "rent"),
        ((15_000, "EUR", 14), "sale"),
        ((69_990, "EUR", 896), "sale"),
        ((250_000, "HUF", 50), "rent"),
        ((90_000, "AED", 80), None),
        ((90_000, "AED", 80, "year"), "rent"),
        ((12_000, "EUR", 900), None),
        ((None, "EUR", 80), None),
    ],
)
def test_an_unstated_deal_is_told_by_the_price(offer, deal):
    names = ("price", "currency", "sqm_total", "price_period")
    advert = Advert(url="https://a.example/1", **dict(zip(names, offer, strict=False)))

    assert deal_by_price(advert) == deal


@pytest.mark.parametrize(("percent", "start"), [(8.2, "8% below"), (-12, "12% above"), (0.4, "at")])
def test_the_phrase(percent, start):
    assert str(Standing(percent, 41, 3000)) == f"{start} the median of 41 comparable"


@pytest.mark.parametrize("size", [9, 10, 25])
def test_the_median_is_that_of_all_other_properties(size):
    chance = random.Random(size)
    prices = [chance.randint(20, 40) for _ in range(size)]
    peers = Comparables(enumerate(prices))

    for own, price in enumerate(prices):
        assert peers.standing(own, price).median == median(prices[:own] + prices[own + 1 :])
    assert peers.standing(-1, 30).median == median(prices)


@pytest.mark.both_databases
def test_only_like_properties_on_the_market_count_and_each_once(town):
    row = town.add(92_000)
    town.link(town.add(50_000, site="b.example"), row)
    like = [town.add(price) for price in (97_000, 98_000, 99_000, 100_000, 102_000)]
    town.add(123_600, sqm_total=60, vat_included=True)
    town.add(104_000 * Decimal("1.95583"), currency="BGN", property_type="Wohnung")
    town.link(town.add(150_000, site="b.example"), like[0])
    town.remove(town.add(60_000), day=1)
    for unlike in (
        *({"deal": "rent"}, {"vat_included": False}, {"currency": "CHF"}, {"postcode": "1130"}),
        *({"sqm_total": 70}, {"sqm_total": 36}, {"sqm_total": None}, {"property_type": "Garage"}),
    ):
        town.add(60_000, **unlike)
    assert standing(row) is None

    town.add(100_000, deal=None)

    assert standing(row) == Standing(percent_below=8, count=8, median=2000)
    assert standing(town.add(1)) is standing(town.add(None)) is None


@pytest.mark.both_databases
def test_the_ranking_of_all_follows_the_market(town):
    chance = random.Random(1)

    def facts():
        return {"sqm_total": chance.randint(45, 62), "postcode": chance.choice(("1120", "1130"))}

    def check():
        live = [row for row in listings.get_all([r.id for r in rows]) if row.is_active]
        expected = {row.id: found.percent_below for row in live if (found := standing(row))}
        percents = enumerate(ranking.percents_below(max(row.id for row in rows)))
        assert {i: percent for i, percent in percents if percent > -inf} == expected != {}

    rows = [town.add(chance.randrange(90_000, 150_000), **facts()) for _ in range(30)]
    check()
    for change in (
        lambda: town.reprice(rows[0], 70_000, day=1),
        lambda: town.link(rows[1], rows[0]),
        lambda: listings.update(rows[2], postcode="1140"),
        lambda: [town.remove(row, day=2) for row in rows[3:9]],
        lambda: listings.mark_seen([rows[3].id], START),
        lambda: [listings.update(row, **facts()) for row in rows[10:20]],
        lambda: properties.split(rows[0].id, START),
    ):
        with transaction():
            change()
        check()


@pytest.mark.both_databases
def test_the_migration_derives_what_a_crawl_would_have(town):
    gone, on_request = town.add(90_000, vat_included=False), town.add(700, deal=None)
    town.remove(gone, day=1)
    town.relist(gone, 195_583, day=2, currency="BGN", district="Център", address="София, Център")
    listings.update(on_request, price=None, currency=None)
    town.add(None, day=3, sqm_total=0)
    query = "select * from market_entry order by listing_id"
    expected = database.execute_sql(query).fetchall()
    for statement in (
        "drop function note_arrival cascade" if is_postgres() else "drop trigger note_arrival",
        "drop table market_entry",
        "delete from schema_migration where name = '0008_market'",
    ):
        database.execute_sql(statement)

    open_database(town.location)

    assert database.execute_sql(query).fetchall() == expected
    assert [bool(entry[-1]) for entry in expected] == [False, False, True, True]


@pytest.mark.parametrize("least", [-3, 0, 7.5, 10, 11])
def test_a_filter_passes_what_is_worded_as_enough(least):
    percents = [tenths / 10 for tenths in range(-200, 200)]

    passing = [percent for percent in percents if percent >= least_shown_as(least)]

    assert passing == [percent for percent in percents if round(percent) >= least]


def test_a_price_that_is_not_watched_is_no_comparable(town):
    rows = [town.add(200_000 + 1000 * number) for number in range(9)]
    assert standing(rows[0]) is not None

    listings.update(rows[1], unwatched_since=START)

    assert standing(rows[0]) is None
