"""What is told of a source that fails, through the real commands."""

import pytest

from listings.demo.server import Reply
from tests.store.schemas import fixtures
from tests.support.portal import CHALLENGE
from tests.support.server import Server


def status(project):
    result = project.listings("status")
    return result.code, result.out.partition(": ")[2].split()[0]


@pytest.mark.both_databases
def test_a_blip_is_silent_and_an_outage_is_one_message_that_says_what_to_do(project, hook, site):
    site.pages[1] = CHALLENGE
    project.listings("run")
    assert status(project) == (1, "blocked")
    site.pages.clear()
    project.advance(days=1)
    project.crawl("discovery")
    assert (hook.take(), status(project)) == ([], (0, "ok"))

    site.pages[1] = CHALLENGE
    for _ in range(2):
        project.advance(days=1)
        project.listings("run")
    (message,) = hook.take()
    assert message.startswith(f"Broken: flats\n{site.url} answered with a bot check")
    assert "raise the source's check_every" in message

    site.pages.clear()
    project.crawl("discovery")
    assert (hook.headings(), status(project)) == (["Recovered"], (0, "ok"))


def test_one_failing_advert_is_a_note_and_hides_no_block(project, hook, site):
    site.adverts[site.flats[0].id] = Reply(status=500)
    for _ in range(2):
        project.advance(days=2)
        project.listings("run", "--due")
    shown = project.listings("status")
    assert (hook.take(), shown.code, "Note: " in shown.out) == ([], 0, True)
    assert "backing off" not in shown.out

    site.after = lambda call, reply: Reply(status=403)
    for _ in range(2):
        project.advance(hours=1)
        project.listings("run", "--due")

    assert ["HTTP 403" in message for message in hook.take()] == [True]


def test_all_adverts_failing_is_the_sources_trouble_though_its_search_works(project, hook, site):
    site.adverts = {flat.id: Reply(status=500) for flat in site.flats}
    for _ in range(2):
        project.advance(days=2)
        project.listings("run")
    assert (hook.headings(), status(project)) == (["Broken"], (1, "broken"))

    site.adverts.clear()
    project.advance(days=2)
    project.listings("run")
    assert hook.headings() == ["Recovered"]


def test_a_later_page_is_told_when_it_fails_twice_in_a_row(project, hook, site):
    for failing, ending in ((True, "partial"), (False, "finished"), (True, "partial")):
        site.pages = {2: Reply(status=500)} if failing else {}
        project.crawl("discovery", status=ending)
    assert hook.take() == []

    project.crawl("discovery", status="partial")

    assert hook.headings() == ["Broken"]


def test_an_event_lists_blip_is_silent(project, hook, band):
    project.crawl("discovery")
    hook.take()
    band.server.answer = lambda call: Reply(status=503)
    assert project.listings("run").code == 1
    band.server.answer = band

    project.crawl("discovery")

    assert (hook.take(), status(project)) == ([], (0, "ok"))


def test_a_few_event_pages_that_fail_for_good_break_nothing(project, hook, band):
    project.crawl("discovery")
    hook.take()
    for slug in "abc":
        band.add(slug, f"MyBand {slug}")
        band.paths[f"/events/{slug}"] = band.paths[f"/events/{slug}/"] = Reply(status=500)

    for _ in range(2):
        project.advance(hours=1)
        project.crawl("discovery", status="partial")

    assert hook.take() == []


def test_a_sites_sources_share_their_messages_and_a_block_is_told_each_week(
    project, hook, new_hook, site
):
    own = new_hook()
    project.watch(site.source(), site.source("more", url=f"{site.url}?rooms=2"))
    project.tell({"to": hook.url}, {"to": own.url, "sources": ["more"]})
    site.after = lambda call, reply: Reply(status=403)
    for days in (0, 1, 6, 1, 7):
        project.advance(days=days)
        project.scrapy("crawl", "discovery")
    site.after = lambda call, reply: reply
    project.scrapy("crawl", "discovery")

    titles = [message.partition("\n")[0] for message in hook.take()]
    assert titles == [
        "Broken: flats, more",
        "Broken: flats, more (for 8 days now)",
        "Broken: flats, more (for 15 days now)",
        "Recovered: flats, more",
    ]
    assert len(own.take()) == 4


class Network:
    """Two sites, whose ports close while it is down."""

    def __init__(self, project, portal, running):
        self._running, self.sites = running, [portal(size=2), portal(size=2)]
        project.watch(self.sites[0].source("one"), self.sites[1].source("two"))
        project.listings("run", "--due")

    def goes_down(self, *sites):
        for site in sites or self.sites:
            site.server.__exit__()

    def comes_back(self):
        for site in self.sites:
            site.server = self._running(Server(site, port=site.server.server_port))


@pytest.fixture
def network(project, portal, running, hook):
    return Network(project, portal, running)


def ticks(project, *minutes):
    for wait in minutes:
        project.advance(minutes=wait)
        project.listings("run", "--due")


def test_our_network_is_silent_for_a_tick_and_one_message_for_a_night(project, hook, network):
    for night, told in (((), []), ((30, 240, 240), ["Broken: this machine's connection"])):
        network.goes_down()
        ticks(project, 30, *night)
        network.comes_back()
        network.sites[0].market.add()
        ticks(project, 4)

        *titles, news = [message.partition("\n")[0] for message in hook.take()]
        assert (titles, news[:4], status(project)) == (told, "New:", (0, "ok"))


def test_an_outage_that_could_not_be_told_at_the_time_is_told_as_over(project, hook, network):
    hook.reply = lambda message: Reply(status=503)
    network.goes_down()
    ticks(project, 30, 480)
    network.comes_back()
    hook.reply = lambda message: Reply()
    project.listings("alerts", "send")
    ticks(project, 4)

    assert ["No site could be reached for 8 hours" in message for message in hook.take()] == [True]


def test_a_silent_site_among_others_that_answer_is_left_alone_for_longer(project, hook, network):
    network.goes_down(network.sites[0])
    ticks(project, 30, 30, 30)

    (message,) = hook.take()
    assert message.startswith("Broken: one\n")
    assert "backing off" in project.listings("status").out


def test_a_feed_that_cannot_be_written_is_no_health(project, hook, site):
    (project.folder / "full.json").symlink_to("/dev/full")
    for _ in range(2):
        project.scrapy("crawl", "discovery", "-O", "full.json")
    project.listings("alerts", "send")
    assert (hook.headings(), status(project)) == (["Broken"], (1, "broken"))

    project.listings("run")

    assert (hook.headings(), status(project)) == (["Recovered"], (0, "ok"))


def test_what_an_earlier_version_told_as_broken_is_not_told_again(project, hook, portal):
    project.use_database(None)
    fixtures.load("0014_rent_fields", project.folder / "data" / "listings.db")
    project.sql("update run set status = 'blocked', message = 'HTTP 403' where source = 'flats'")
    project.sql("""replace into source_health values ('flats', '["discovery", "sweep"]')""")
    project.sql("delete from alert")
    site = portal(size=2)
    site.pages[1] = Reply(status=403)
    project.advance(days=3)
    for _ in range(2):
        project.crawl("discovery", status="blocked")
    site.pages.clear()

    project.crawl("discovery")

    assert [h for h in hook.headings() if h in ("Broken", "Recovered")] == ["Recovered"]
