import socket

import feedparser
import icalendar
import pytest

from tests.web.serving import API, FEEDS, MARKUP, PAGES, Client, served, texts

PASSWORD = "grüne Tür"
GUARDED = (*PAGES, *FEEDS, *API, "/api/openapi.json", "/metrics", "/static/base.css", "/listings/1")


def test_a_password_guards_everything_but_the_health_check(copy):
    with served(copy, "--allow-host", "flats.example", password=PASSWORD) as client:
        right, wrong = (("anyone", word.encode()) for word in (PASSWORD, PASSWORD[:-1]))
        for path in GUARDED:
            codes = [client.get(path, auth=auth).status_code for auth in (None, wrong, right)]
            assert codes == [401, 401, 200], path
        assert client.get("/no-such-page").headers["WWW-Authenticate"].startswith("Basic")
        assert client.post("/listings/1/mark?to=hidden").status_code == 401
        assert client.get("/healthz").text == "ok\n"

        client.auth = right
        feed = client.page("/subscribe").css("input::attr(value)").get()
        for host, code in (("flats.example", 200), ("192.0.2.7:80", 200), ("other.example", 400)):
            assert client.get("/", headers={"Host": host}).status_code == code, host
        proxied = {"Host": "flats.example", "X-Forwarded-Proto": "https"}
        assert "https://flats.example/feeds/" in client.get("/subscribe", headers=proxied).text

        client.auth, token = None, feed.partition("?")[2]
        assert [path for path in GUARDED if client.get(f"{path}?{token}").ok] == list(FEEDS)
        assert client.get(f"{FEEDS[0]}?token=ü").status_code == 401

    with served(copy, password="another") as client:
        assert client.get(f"{FEEDS[0]}?{token}").status_code == 401


@pytest.mark.parametrize(
    ("host", "code"),
    [
        *(("localhost:1", 200), ("[::1]:8000", 200), ("flats.localhost", 200)),
        *(("other.example", 400), ("localhost.example", 400), ("192.0.2.7", 400), ("a b", 400)),
    ],
)
def test_without_a_password_only_loopback_names_are_answered(client, host, code):
    assert client.get("/", headers={"Host": host, "Accept": "text/html"}).status_code == code


@pytest.mark.parametrize("option", [("--host", "0.0.0.0"), ("--allow-host", "flats.example")])
def test_it_is_not_opened_to_others_without_a_password(project, option):
    result = project.listings("serve", "--port", 0, *option)

    assert (result.code, len(result.err.splitlines())) == (2, 1)
    assert "LISTINGS_PASSWORD" in result.err


@pytest.mark.parametrize("command", [["serve"], ["demo", "--serve"]])
def test_a_busy_port_is_reported_in_one_line(project, command):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        result = project.listings(*command, "--port", port)

    assert result.code == 2
    assert result.err == f"Error: Port {port} is in use. Choose another with --port.\n"


def test_a_change_needs_the_token_of_the_same_browser(client):
    with Client(client.port) as stranger:
        foreign = stranger.page("/listings").css("[name=csrf_token]::attr(value)").get()
    client.page("/listings")

    for form in ({}, {"csrf_token": foreign}):
        assert client.post("/listings/1/mark?to=hidden", data=form).status_code == 400
        assert client.post("/seen?through=1", data=form).status_code == 400
    assert client.get("/listings/1/mark?to=hidden").status_code == 405
    assert not client.page("/listings?marked=hidden").css("article")


@pytest.mark.parametrize("back", ["//other.example", "/\\other.example", "https://other.example"])
def test_a_form_leads_back_to_this_site_only(client, back):
    token = client.page("/listings").css("[name=csrf_token]::attr(value)").get()

    form = {"csrf_token": token, "back": back}
    response = client.post("/listings/1/mark", data=form, allow_redirects=False)

    assert response.headers["Location"] == "/listings"


def test_scraped_markup_stays_text_under_a_strict_policy(world, client):
    for path in (*PAGES, world.path(world.odd)):
        policy = client.get(path).headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy
        assert "unsafe" not in policy
        assert not client.page(path).css("b, i, style, [style], script:not([src])"), path
    assert texts(client.page(world.path(world.odd)), "h1") == [MARKUP]


def test_odd_stored_addresses_and_control_characters_reach_no_reader(world, copy):
    script, bell = "'javascript:void(0)'", "'a\ab'"
    images = """'["javascript:void(0)"]'"""
    copy.sql(f"update listing set url = {script}, image_urls = {images}, title = {bell}")
    copy.sql(f"update event set action_url = {script}, title = {bell}")
    copy.sql(f"update change set url = {script}")

    with served(copy) as client:
        for path in (*PAGES, *FEEDS, world.path(world.odd)):
            response = client.get(path)
            assert (response.status_code, "javascript:" in response.text) == (200, False), path
        feed = feedparser.parse(client.get(FEEDS[0]).content)
        calendar = icalendar.Calendar.from_ical(client.get(FEEDS[1]).content)

    assert not feed.bozo
    assert "New: a b" in [entry.title for entry in feed.entries]
    assert "a b" in [event["summary"] for event in calendar.events]


@pytest.mark.parametrize(
    "address",
    [
        *("/listings?page=0", "/listings?page=1e30", "/listings?sort=id", "/listings?q=a&q=b"),
        *("/listings?min_price=nan", "/listings/map?listing=x", "/events?page=-1"),
        *("/changes?before=99999999999999999999", "/admin/scraper/sweep?page=two"),
        *("/api/listings?limit=0", "/api/listings?max_prize=1", "/api/changes?kind=cheaper"),
        *("/api/events?ended=perhaps", "/api/runs?after=-1", "/feeds/changes.atom?kind=x"),
    ],
)
def test_a_wrong_parameter_is_named(client, address):
    response = client.get(address)
    message = response.json()["error"] if address.startswith("/api/") else response.text

    assert response.status_code == 400
    assert f"parameter {address.partition('?')[2].partition('=')[0]}" in message


@pytest.mark.parametrize("path", ["/listings/999", f"/listings/{10**30}", "/admin/scraper/other"])
def test_what_does_not_exist_gets_a_page(client, path):
    response = client.get(path, headers={"Accept": "text/html"})

    assert (response.status_code, "<h2>Not Found</h2>" in response.text) == (404, True)
