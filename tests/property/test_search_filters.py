from decimal import Decimal

import pytest

from listings.items import Advert
from listings.property.search_filters import broken_filter


def adverts(*prices, city="Wien"):
    return [Advert(url="x", price=Decimal(p), currency="EUR", city=city) for p in prices]


FEW, MANY = adverts(700, 800, 900, 950), adverts(*range(600, 1000, 10))
ON_STREETS = [Advert(url="x", address=f"{number} Mill Street") for number in range(1, 11)]
DEAR, IN_GRAZ = adverts(1100, 1300, 1500, 800), adverts(700, 800, 900, city="Graz")


@pytest.mark.parametrize(
    ("path", "known", "cards", "total", "sign"),
    [
        ("/s?bis=1000", FEW, DEAR, 8, "it has prices beyond 1,000 EUR"),
        ("/s/price-to-1k", FEW, DEAR[:1], 30, "it has prices beyond 1,000 EUR"),
        ("/s?p2=1000", MANY, DEAR, 90, "it has prices beyond 1,000 EUR"),
        ("/s?area=9", FEW, IN_GRAZ, 5000, "most adverts are not in Wien"),
        ("/wien", MANY, IN_GRAZ, None, "most adverts are not in Wien"),
        # A postcode, a list that has hardly grown, and a small search with a radius.
        ("/s?plz=1020", FEW, DEAR, None, None),
        ("/s?p2=1000", MANY, DEAR, 44, None),
        ("/flats", ON_STREETS, IN_GRAZ, 5000, None),
        ("/wien?radius=20", FEW, IN_GRAZ, None, None),
    ],
)
def test_cards_break_a_filter_only_where_chance_does_not_explain_them(
    path, known, cards, total, sign
):
    assert broken_filter(f"https://a.example{path}", known, cards, total, len(known)) == sign
