from dataclasses import replace
from datetime import date, datetime
from decimal import Decimal
from zoneinfo import ZoneInfo

import pytest

from listings.alerts.filters import judge
from listings.config.alert_rules import Filters
from listings.config.sources import SourcesFile
from listings.errors import UserError
from listings.items import Advert

FLAT = Advert(
    url="https://example.com/1",
    title="Altbau mit Tiefgarage",
    description="Gute Wege, Bewegung im Park.",
    price=Decimal(200_000),
    currency="EUR",
    sqm_total=50.0,
    rooms_count=2.5,
    deal="sale",
    seller_type="agency",
    total_rent=Decimal(200_100),
    bedrooms=2,
    floor_number=0,
    available_from=date(2027, 4, 1),
    property_type="Dachgeschoßwohnung",
    features=("parking",),
    caveats=("auction",),
    attributes={"agency": "Müller & Söhne GmbH", "Aufzug": "nein"},
    address="Mustergasse 1, 1120 Wien",
)


def load(tmp_path, rule):
    path = tmp_path / "sources.yaml"
    path.write_text(f"sources: {{id: a, url: 'https://example.com'}}\nalerts:\n  - {rule}\n")
    return SourcesFile(path).alerts[0]


@pytest.mark.parametrize(
    ("name", "passing", "failing"),
    [
        ("min_price", "200000", "200001"),
        ("max_price", "200000", "199999.99"),
        ("min_sqm", "50", "50,5"),
        ("max_sqm", "50", "49"),
        ("min_rooms", "2.5", "3"),
        ("max_rooms", "3", "2"),
        ("min_price_per_sqm", "4000", "4001"),
        ("max_price_per_sqm", "4 000", "3 999"),
        ("deal", "Sale", "rent"),
        ("seller_type", "agency", "private"),
        ("places", ["Graz", "WIEN"], ["112", "Graz"]),
        ("exclude_places", ["Muster", "Graz"], "wien"),
        ("exclude_agents", "Müll", "Mueller & Söhne"),
        ("max_total_rent", "200100", "200099"),
        ("min_bedrooms", "2", "3"),
        ("min_floor", "ground", "1"),
        ("max_floor", "0", "-1"),
        ("available_by", "2027-04-01", "31.3.2027"),
        ("available_by", "April 1, 2027", "31 Mar 2027"),
        ("property_types", ["house", "Apartments"], "house"),
        ("property_types", "Dachgeschoss", "penthouse"),
        ("require_features", "parking, Step-free", "lift"),
        ("exclude_caveats", "swap", ["swap", "auction"]),
        ("require_words", ["garage", "park"], ["garage", "lift"]),
        ("exclude_words", ["weg"], ["lift", "ＡＬＴＢＡＵ"]),
    ],
)
def test_each_filter(name, passing, failing):
    def passes(value, advert=FLAT):
        return judge(Filters.model_validate({name: value}), advert, is_complete=True).passes

    assert (passes(passing), passes(failing)) == (True, False)
    assert passes(failing, Advert(url=FLAT.url))


def test_a_price_in_leva_is_compared_in_euros():
    flat = replace(FLAT, price=Decimal(195_583), currency="BGN")

    assert judge(Filters.model_validate({"max_price": "100000"}), flat, is_complete=True).passes


@pytest.mark.parametrize(
    "price", ["450000", "450.000", "450 000", "'450,000'", "450\u00a0000,00", "450_000"]
)
def test_a_price_as_people_write_it(tmp_path, price):
    assert load(tmp_path, f"to: x\n    max_price: {price}").max_price == 450_000


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("tgram://secret/1", "alert 1 must be keys with values"),
        ("max_price: 5", "alert 1, key 'to' is missing"),
        ("{to: x, maxprice: 5}", "Did you mean 'max_price'?"),
        ("{to: x, max_price: 180k}", "must be a number such as 450000"),
        ("{to: x, require_features: balkony}", "Did you mean 'balcony'?"),
        ("{to: x, exclude_caveats: [swop]}", "Did you mean 'swap'?"),
        ("{to: x, property_types: hous}", "Did you mean 'house'?"),
        ("{to: x, available_by: 01/03/2027}", "must be a day such as 2027-03-01"),
        ("{to: x, available_by: 2027-02-30}", "must be a day such as 2027-03-01"),
        ("{to: x, min_floor: 3, max_floor: 1}", "has min_floor above max_floor"),
        ("{to: x, quiet_hours: '22:00'}", "line 3: alert 1, key 'quiet_hours' must be two"),
        ("{to: x, quiet_hours: 25-7}", "such as 22:00-07:00"),
        ("{to: x, quiet_hours: 10-7am}", "such as 22:00-07:00"),
        ("to: x\n    exclude_places:\n      - Wien, Graz", "is ambiguous"),
        ("{to: x, min_price: 9, max_price: 5}", "has min_price above max_price"),
        ("{to: x, changes: [price_drops]}", "Did you mean 'price_drop'?"),
        ("{to: x, remind_before_open: 15}", "must be a time such as 15m"),
        ("to: x\n    places: Wien, Graz", "is ambiguous"),
    ],
)
def test_a_mistake_is_named(tmp_path, rule, message):
    with pytest.raises(UserError) as raised:
        load(tmp_path, rule)

    assert message in str(raised.value)
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize(
    ("keys", "facts", "failed", "unknown"),
    [
        ({"require_features": "balcony"}, {}, [], ["balcony"]),
        (
            {"require_features": "balcony"},
            {"description": "Kein Balkon."},
            ["require_features"],
            [],
        ),
        ({"max_total_rent": 900}, {"price": Decimal(800)}, [], ["total rent"]),
        ({"max_total_rent": 900}, {"price": Decimal(901)}, ["max_total_rent"], []),
        ({"min_bedrooms": 2}, {"rooms_count": 2}, [], ["bedrooms"]),
        ({"min_bedrooms": 2}, {"rooms_count": 1}, ["min_bedrooms"], []),
        ({"min_bedrooms": 1}, {"bedrooms": 0}, ["min_bedrooms"], []),
        ({"property_types": "flat"}, {"property_type": "Mieszkanie"}, [], ["type"]),
        ({"property_types": "flat"}, {"title": "Reihenhaus"}, ["property_types"], []),
        ({"property_types": "house"}, {"title": "Flat in a fine house"}, ["property_types"], []),
        ({"exclude_places": "Mitte"}, {"title": "Nahe Mitte", "city": "Berlin"}, [], []),
        ({"exclude_places": "Mitte"}, {"title": "In Mitte", "city": "B"}, ["exclude_places"], []),
        ({"places": "Wien"}, {"city": "Wiener Neustadt"}, ["places"], []),
        ({"places": "Mokotow"}, {"title": "Na Mokotowie", "city": "Warszawa"}, [], []),
        ({"exclude_agents": "Acme"}, {"seller_type": "private"}, [], []),
    ],
)
def test_what_is_missing_is_unknown_and_drops_nothing(keys, facts, failed, unknown):
    advert = Advert(url=FLAT.url, **facts)

    judged = judge(Filters.model_validate(keys), advert, is_complete=True)

    assert ([failure.key for failure in judged.failures], list(judged.unknown)) == (failed, unknown)


@pytest.mark.parametrize(
    "written",
    ["22:00-07:00", "22-7", "10pm – 7 am", "22.00 to 7.00", "[22:00, 07:00]", "{from: 22, to: 7}"],
)
def test_quiet_hours_follow_the_wall_clock_over_midnight(tmp_path, written):
    hours, zone = load(tmp_path, f"to: x\n    quiet_hours: {written}").quiet_hours, ZoneInfo("CET")

    def end(day, hour, minute=0):
        return hours.end_after(datetime(2027, 3, day, hour, minute, tzinfo=zone), zone)

    # The clocks go forward in that night.
    assert end(27, 22) == end(28, 6, 59) == datetime.fromisoformat("2027-03-28T05:00Z")
    assert end(27, 21, 59) is end(28, 7) is None
