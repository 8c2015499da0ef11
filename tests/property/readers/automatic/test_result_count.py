import pytest

from listings.html.page import Page
from listings.property.readers.automatic.reader import AutomaticReader

CARD = (
    '<div class="hit"><a href="/property/flat-{0}41023"><h3>Flat in Larch Road {0}</h3></a>'
    "<div>{1}</div><p>2 beds · 6{0} m²</p></div>"
)


def read(above="", price="<b>£2{0}9,500</b>"):
    cards = "".join(CARD.format(n, price.format(n)) for n in range(6))
    html = f'<html lang="en"><body><main><h1>Flats for sale</h1>{above}{cards}</main></body></html>'
    return AutomaticReader().read(Page("https://a.example/for-sale/leeds", html), {})


@pytest.mark.parametrize(
    ("above", "total"),
    [
        ("<p>18 results</p>", 18),
        ("<p>Showing 1-6 of <b>1,754</b> properties</p>", 1754),
        ("<h2>1.204 Mietwohnungen in Wien</h2>", 1204),
        ('<p>18 results</p><a href="/york"><div>900 properties in York</div></a>', 18),
        ("<p>18 flats</p><p>40 houses</p>", None),
        ("<p>24 results per page</p>", None),
        ("<p>Search 90,000 properties</p>", None),
        ("<p>2 flats</p>", None),
    ],
)
def test_the_count_above_the_cards_is_the_total(above, total):
    assert read(above).total == total


def test_a_monthly_estimate_does_not_lend_its_period_to_the_price_after_it():
    price = "<span>Est. mortgage £1,52{0}/month</span> <b>£2{0}9,500</b> <span>£4,25{0}/m²</span>"

    assert [(a.price, a.price_period) for a in read(price=price).items[:1]] == [(209_500, None)]
