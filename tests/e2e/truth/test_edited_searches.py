"""Editing a search, or moving it, loses no news and invents none."""

import pytest

from tests.e2e.truth.test_new_adverts import DATES, new
from tests.support.server import Server


@DATES
@pytest.mark.parametrize("id", ["flats", "wider"])
def test_widening_tells_what_was_posted_meanwhile_and_no_old_flat(project, hunt, dates, id):
    def before(search):
        search.rewrite = dates
        # Above all that the narrow search shows, and with a higher id.
        search.market.add(rent=1300)

    search = hunt(max_price=1200, before=before)
    arrival = search.market.add(rent=900)
    project.watch(search.source(1400, id=id))

    assert search.crawl() + search.crawl() == new(arrival)
    assert len(project.stored()) == len(search.shown(1400))


def test_a_flat_that_only_the_wider_search_shows_is_told_if_it_was_posted_meanwhile(project, hunt):
    search = hunt(max_price=1200)
    arrival = search.market.add(rent=1300)
    search.wait(days=14)
    project.watch(search.source(1400))

    assert search.crawl() == new(arrival)


def test_an_old_flat_that_was_cut_into_the_former_search_is_told(project, hunt):
    search = hunt(size=24, max_price=1200)
    flat = next(flat for flat in reversed(search.shown(1400)) if flat.rent > 1200)
    search.market.reprice(flat, 1145)
    project.watch(search.source(1400))

    assert search.crawl() == new(flat)


@DATES
def test_an_overlapping_search_that_runs_first_silences_nothing(project, hunt, dates):
    search = hunt(max_price=1200, before=lambda search: setattr(search, "rewrite", dates))
    arrival = search.market.add(rent=900)
    project.watch(search.source(1400, id="wider"), search.source(1200))

    assert search.crawl("discovery", "-a", "source=wider") + search.crawl() == new(arrival)
    assert project.kinds() == ["new"]


@pytest.mark.both_databases
def test_narrowing_stops_requests_and_alerts_for_what_it_excludes(project, hunt):
    search = hunt(max_price=1400)
    excluded = [flat for flat in search.shown(1400) if flat.rent > 1000]
    let = min(search.shown(1000), key=lambda flat: flat.rent)
    search.market.remove(let)
    search.market.remove(excluded[0])
    search.market.reprice(excluded[1], 1005)
    search.market.add(rent=1100)
    project.watch(search.source(1000))

    told = search.crawl() + search.crawl()
    search.wait(days=2)
    told += search.crawl("sweep") + search.crawl("verification")

    assert told == [("Removed", let.id)]
    assert not {flat.id for flat in excluded} & set(search.adverts_asked())
    left = {i for i, listing in project.stored().items() if listing["left_search_at"]}
    assert left == {flat.id for flat in excluded}
    search.market.reprice(excluded[1], 950)
    assert search.crawl() == [("Price drop", excluded[1].id)]


@pytest.mark.parametrize("old_host", ["redirects", "is another portal"])
def test_a_new_host_has_the_same_listings_only_if_the_site_has_moved(
    project, hunt, running, old_host
):
    search = hunt(size=6)
    origin = running(Server(search.server.answer, "127.0.0.2")).origin
    flat, arrival = search.shown()[3], search.market.add()
    search.market.reprice(flat, flat.rent - 100)
    search.switches.moved_to = origin if old_host == "redirects" else None
    project.watch(search.source(origin=origin))

    told, listings = search.crawl(), project.export("listings")

    on_offer = [listing["url"] for listing in listings if listing["is_active"]]
    assert [url.startswith(origin) for url in on_offer] == [True] * 7
    if old_host == "redirects":
        assert (told, len(listings)) == ([*new(arrival), ("Price drop", flat.id)], 7)
    else:
        assert (told, len(listings)) == (new(arrival), 13)


def test_a_cut_is_told_though_a_profiles_other_rules_were_edited(project, hunt):
    def before(search):
        (project.folder / "site.yaml").write_text("gone: {text: Let already}")
        project.watch(search.source() | {"site": "site.yaml"})

    search = hunt(size=3, before=before)
    flat = search.shown()[0]
    # The old price stays on the page, as sites strike it through.
    search.rewrite = lambda body, old=flat.rent: body.replace("</main>", f"<s>{old}</s></main>")
    search.market.reprice(flat, flat.rent - 100)
    (project.folder / "site.yaml").write_text("gone: {text: Already let}")

    assert search.crawl("sweep") == [("Price drop", flat.id)]
