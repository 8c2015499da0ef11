from datetime import timedelta
from decimal import Decimal

import pytest

from listings.property.exchange import Step, common_drift, is_drift


def step(old, new):
    return Step(Decimal(old), Decimal(new), "EUR", "EUR")


@pytest.mark.parametrize(
    ("old", "new", "days", "expected"),
    [
        (118_421, 118_187, 1, True),
        (118_421, 118_200, 1, True),
        (463, 462, 0, True),
        (249, 250, 0, True),
        (140, 139, 0, True),
        (118_421, 115_873, 14, True),
        (118_421, 115_873, 1, False),
        (200_000, 199_000, 1, False),
        (200_000, 199_900, 1, False),
        (200_000, 199_999, 1, False),
        (251_370, 250_370, 1, False),
        (1000, 999, 1, False),
        (12, 11, 1, False),
        (781, 775, 1, False),
    ],
)
def test_one_converted_price_is_told_from_a_sellers_cut(old, new, days, expected):
    assert is_drift(step(old, new), timedelta(days=days), do_prices_float=False) is expected


ROUND, ODD = (180_000, 240_000, 315_000, 420_000), (118_421, 97_368, 205_263, 171_052)


@pytest.mark.parametrize(
    ("prices", "change", "expected"),
    [
        (ROUND, lambda price: round(price * 0.998, -2), True),
        (ROUND, lambda price: round(price * 1.001), True),
        (ODD, lambda price: round(price * 0.9763), True),
        (ROUND, lambda price: round(price * 0.97), False),
        (ODD, lambda price: round(price * 0.97), False),
        (ROUND, lambda price: price - 1000, False),
    ],
)
def test_an_exchange_rate_is_told_from_a_sale_on_everything(prices, change, expected):
    assert (common_drift([step(price, change(price)) for price in prices]) is not None) is expected
