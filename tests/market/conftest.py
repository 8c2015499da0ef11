import pytest

from tests.market.town import Town


@pytest.fixture
def town(location):
    return Town(location)
