import pytest
import time_machine
import yaml

from tests.market.town import Town, on
from tests.market.visitor import Visitor


@pytest.fixture
def town(location):
    return Town(location)


@pytest.fixture
def clock():
    with time_machine.travel(on(20), tick=False) as traveller:
        yield traveller


@pytest.fixture
def visitor(town, clock, tmp_path):
    """On day 20, to a dashboard in this process."""
    sources = [{"id": name, "url": f"https://{name}.example/"} for name in ("flats", "other")]
    (tmp_path / "sources.yaml").write_text(yaml.safe_dump({"sources": sources}))
    return Visitor(tmp_path, town.location)
