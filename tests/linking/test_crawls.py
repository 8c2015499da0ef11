"""Relistings and twins through the real spiders."""

import pytest

from listings.demo.market import Market
from listings.demo.server import Reply


@pytest.mark.both_databases
def test_a_repost_is_one_alert_before_any_sweep_has_missed_the_old_advert(project, hook, portal):
    site = portal(size=15, page_size=2)
    project.crawl("discovery")
    old = site.flats[-1]
    site.market.remove(old)
    project.advance(hours=2)
    new = site.market.relist(old, old.price * 95 / 100)
    site.asked()

    run = project.crawl("discovery")

    assert site.asked()[1] == [new.id, old.id]
    [message] = hook.take()
    assert message.startswith("Relisted: ")
    assert "5% cheaper" in message
    assert project.kinds() == ["new", "relisted"]
    stored = project.stored()
    assert stored[new.id]["property_id"] == stored[old.id]["id"]
    assert [item["property_id"] for item in run["feed"]][-1] == stored[old.id]["id"]


@pytest.mark.parametrize(("minutes", "is_confirmed"), [(4, False), (600, False), (6000, True)])
def test_a_repost_under_a_clock_that_was_set_back_is_a_relisting(
    project, hook, site, minutes, is_confirmed
):
    old = site.flats[-1]
    project.advance(hours=2)
    project.crawl("discovery")
    site.market.remove(old)
    for hours in (25, 2) * is_confirmed:
        project.advance(hours=hours)
        project.crawl("verification")
    project.advance(minutes=-minutes)
    site.market.relist(old, old.price * 95 / 100)

    project.crawl("discovery")

    assert hook.headings() == ["Relisted"]
    assert project.kinds()[-2:] == ["new", "relisted"]


def test_a_likely_match_whose_page_fails_is_still_told(project, hook, site):
    old = site.flats[-1]
    site.market.remove(old)
    new = site.market.relist(old, old.price)
    site.adverts[new.id] = Reply(status=500)

    project.listings("run", RETRY_ENABLED=False)

    assert len(hook.take()) == 1


def test_a_second_portal_with_the_same_flats_brings_only_the_cheaper_one(
    project, hook, site, portal
):
    other = portal(size=1, host="127.0.0.2")
    other.market.live[:] = [Market(seed=1).invent()]
    project.watch(site.source(), other.source("other"))
    project.crawl("discovery")
    same, cheaper = site.flats[2:4]
    other.market.relist(same, same.price)
    other.market.relist(cheaper, cheaper.price - 5000)

    project.crawl("discovery")

    assert hook.headings() == ["Cheaper elsewhere"]
    assert project.kinds() == ["new", "new"]


def test_listings_from_before_there_were_links_are_linked_without_alerts(project, hook, site):
    old = site.flats[0]
    site.market.remove(old)
    new = site.market.relist(old, old.price)
    project.crawl("discovery")
    hook.take()
    for table in ("link", "member", "link_key"):
        project.sql(f"DELETE FROM {table}")
    project.sql("DELETE FROM change WHERE kind = 'relisted'")
    project.sql("INSERT INTO link_due SELECT id, site FROM listing")

    project.crawl("discovery")

    stored = project.stored()
    assert stored[new.id]["property_id"] == stored[old.id]["id"]
    assert (project.kinds(), hook.take()) == (["new", "removed", "relisted"], [])
