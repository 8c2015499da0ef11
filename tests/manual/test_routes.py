"""The dashboard's page of the manual, against the application."""

import re

import pytest

from listings.items import JOBS
from tests.manual.pages import commands, doc, quoted, section, text
from tests.market.visitor import Visitor

DASHBOARD = doc("dashboard")


@pytest.fixture
def client(project, location):
    project.watch({"id": "flats", "url": "https://flats.example/"})
    return Visitor(project.folder, location).client


def test_every_address_that_can_be_opened_is_documented(client):
    documented = {span for span in quoted(text(DASHBOARD)) if span.startswith("/")}
    addresses = {
        re.sub("<any.*?>", job, re.sub("<int.*?>", "ID", rule.rule))
        for job in JOBS
        for rule in client.application.url_map.iter_rules()
        if "GET" in rule.methods and not rule.rule.startswith("/static/")
    }

    assert addresses - documented == set()


def test_every_parameter_of_the_api_is_documented(client):
    paths = client.get("/api/openapi.json").json["paths"].values()

    names = {parameter["name"] for path in paths for parameter in path["get"]["parameters"]}

    assert "after" in names
    assert names - set(quoted(section(DASHBOARD, "API"))) == set()


def test_the_documented_metrics_are_the_real_ones(client):
    real = re.findall(r"^# TYPE (\w+)", client.get("/metrics").text, re.MULTILINE)

    assert set(re.findall(r"`(listings_\w+)`", section(DASHBOARD, "Metrics"))) == set(real)


def test_the_example_request_is_answered(client):
    (url,) = (words[-1] for words in commands(DASHBOARD) if words[0] == "curl")

    assert client.get(url).json == {"items": [], "next": None}
