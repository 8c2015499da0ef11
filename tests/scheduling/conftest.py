import pytest

from tests.support.daemons import Daemons


@pytest.fixture
def daemons(project, running):
    return running(Daemons(project))
