"""A key in a source's address, through the real commands."""

from listings.demo.server import Reply
from tests.web.serving import served

KEY = "k3y-s3cret"


def test_a_failing_source_shows_its_key_nowhere(project, serve, hook):
    site = serve(lambda call: Reply(status=404 if call.path == "/robots.txt" else 500))
    url = f"{site.origin}/flats?api_key={KEY}"
    project.watch({"id": "flats", "url": url})

    project.scrapy("crawl", "discovery", RETRY_TIMES=0)

    results = [
        project.listings(*command, LOG_LEVEL="DEBUG", RETRY_TIMES=0)
        for command in (["run"], ["status"], ["export", "runs"], ["read", url], ["add", f"{url}&a"])
    ]

    shown = [result.out + result.err for result in results] + hook.take()
    assert [("api_key=***" in text, KEY in text) for text in shown] == [(True, False)] * 6


def test_a_message_that_an_earlier_version_stored_is_masked(project, site):
    project.sql("update run set message = 'https://a.example/?token=s3cret answered HTTP 500'")

    shown = [project.listings(*command).out for command in (["status"], ["export", "runs"])]
    with served(project) as client:
        shown += [client.get(path).text for path in ("/", "/admin/scraper/discovery", "/api/runs")]

    assert [("token=***" in text, "s3cret" in text) for text in shown] == [(True, False)] * 5


def test_a_mistyped_command_does_not_repeat_a_token(project):
    for command in (["status", "tgram://s3cret/1"], ["-s", "tgram://s3cret/1"]):
        assert "tgram://***" in project.listings(*command).err


def test_the_dashboard_keeps_a_signed_link_and_hides_a_sources_key(project, portal):
    site = portal(size=1)
    project.crawl("discovery")
    project.watch(site.source(url=f"{site.url}?api_key={KEY}"))
    link = f"https://a.example/1?sig=signed&k={KEY}"
    project.sql(f"update listing set url = '{link}'")
    project.sql(f"update change set url = '{link}', baseline = false")

    with served(project) as client:
        paths = ("/listings/1", "/api/listings", "/api/changes", "/feeds/changes.atom")
        shown = [client.get(path).text for path in paths]

    assert [("sig=signed" in text, KEY in text) for text in shown] == [(True, False)] * 4
