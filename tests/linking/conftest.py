import pytest

from listings.store.database import disconnect, open_database
from tests.linking.board import Board


@pytest.fixture
def board(location):
    open_database(location)
    yield Board()
    disconnect()
