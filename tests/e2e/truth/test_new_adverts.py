"""New to us is not new: what real sites do to a list, through the real commands."""

import re
from datetime import timedelta

import pytest

from listings.demo.rentals import Rentals
from listings.demo.server import Reply


def without(*keys):
    return lambda body: re.sub(rf'"(?:{"|".join(keys)})": "[^"]*",? ?', "", body).replace(
        ", }", "}"
    )


UNDATED = without("datePosted", "dateModified")
DATES = pytest.mark.parametrize("dates", [lambda body: body, UNDATED], ids=["dated", "undated"])


def new(*flats):
    return sorted(("New", flat.id) for flat in flats)


@pytest.mark.parametrize("site", ["by publication", "by modification", "no dateModified"])
def test_an_old_advert_that_is_cut_into_the_search_is_told_once(hunt, site):
    def before(search):
        search.switches.sorts_by_modification = site == "by modification"
        search.rewrite = without("dateModified") if site == "no dateModified" else search.rewrite
        search.dear = search.market.add(rent=1300, age=timedelta(days=40))

    search = hunt(max_price=1200, before=before)
    search.market.reprice(search.dear, 1150)

    assert search.crawl() + search.crawl("sweep") == new(search.dear)


def test_several_undated_adverts_that_are_cut_into_the_search_together_are_told(hunt):
    def before(search):
        search.rewrite = UNDATED
        for flat in search.shown()[4:7]:
            flat.price = 1550

    search = hunt(max_price=1500, page_size=20, before=before)
    dear = [flat for flat in search.shown() if flat.rent > 1500]
    for flat in dear:
        search.market.reprice(flat, 1450)

    assert search.crawl() == new(*dear)


@pytest.mark.parametrize("max_price", [1200, None], ids=["beyond its limit", "old"])
def test_a_search_that_ignores_its_filters_for_a_run_brings_nothing(project, hunt, max_price):
    search, country = hunt(max_price=max_price), Rentals(60, seed=5)
    for flat in country.live.values():
        flat.id = f"9{flat.id}"
    stored, arrival = set(project.stored()), search.market.add(rent=900)
    search.switches.unfiltered_with = list(country.live.values())

    assert search.crawl() == []
    assert "does not show this search's results" in search.last.err
    search.switches.unfiltered_with = None

    assert search.crawl() == new(arrival)
    assert set(project.stored()) == stored | {arrival.id}


def test_force_accepts_results_that_have_changed_for_good_as_a_baseline(project, hunt):
    search = hunt(size=20, max_price=900)
    search.switches.unfiltered_with = []

    assert search.crawl("discovery", "-a", "force=true") == []
    assert len(project.stored()) == 20


@DATES
def test_a_burst_of_new_adverts_is_no_other_search(hunt, dates):
    search = hunt(size=6, before=lambda search: setattr(search, "rewrite", dates))
    burst = [search.market.add(rent=2000 + n * 50) for n in range(24)]

    assert search.crawl() == new(*burst)


@DATES
def test_old_adverts_that_slip_between_reshuffled_pages_are_no_news(project, hunt, dates):
    def before(search):
        search.switches.imported_at, search.rewrite = project.now - timedelta(hours=5), dates
        # The highest id is never a slipped one's.
        search.market.add()

    search = hunt(size=24, before=before)
    assert len(project.stored()) < 22
    arrival = search.market.add()

    assert search.crawl() + search.crawl() + search.crawl("sweep") == new(arrival)


@DATES
def test_a_first_run_that_meets_no_results_does_not_make_the_stock_news(hunt, dates):
    def before(search):
        search.switches.empty_answers, search.rewrite = 2, dates

    search = hunt(size=24, page_size=10, before=before)

    assert search.crawl() == []
    arrival = search.market.add()
    assert search.crawl() == new(arrival)


def test_one_answer_of_no_results_is_asked_again(project, hunt):
    search = hunt(size=20, page_size=10)
    arrival, search.switches.empty_answers = search.market.add(), 1

    assert search.crawl() == new(arrival)
    assert project.export("runs")[-1]["status"] == "finished"


@DATES
@pytest.mark.parametrize("total", ["stated", "hidden"])
def test_old_adverts_that_are_pulled_up_from_beyond_a_cap_are_no_news(hunt, dates, total):
    def before(search):
        search.switches.cap = 20
        hide = total == "hidden"
        counts = r'"numberOfItems": \d+,|<p>\d+ results</p>'
        search.rewrite = lambda body: re.sub(counts, "", dates(body)) if hide else dates(body)

    search = hunt(size=40, before=before)
    for flat in search.shown()[2:11]:
        search.market.remove(flat)
    arrival = search.market.add()

    assert search.crawl(verification_max=0) == new(arrival)


@DATES
def test_an_advert_that_is_bumped_from_beyond_a_cap_is_no_news(hunt, dates):
    def before(search):
        search.switches.cap, search.rewrite = 10, dates

    search = hunt(size=30, max_price=1500, before=before)
    arrival = search.market.add()
    search.market.bump(search.shown()[-1])

    assert search.crawl() == new(arrival)


def test_a_discovery_that_is_cut_short_in_a_burst_is_finished_by_the_next(hunt):
    search = hunt(size=3, page_size=2)
    burst, portal = [search.market.add() for _ in range(16)], search.server.answer
    search.server.answer = lambda c: Reply(status=503) if c.query.get("page") == "7" else portal(c)
    told = search.crawl(RETRY_TIMES=0)
    search.server.answer = portal

    assert len(told) == 12
    assert sorted(told + search.crawl()) == new(*burst)


def test_an_advert_that_gets_a_new_id_at_each_bump_is_told_once_and_then_when_cheaper(hunt):
    search, told = hunt(size=3), []
    flat = search.shown()[1]
    for rent in (flat.rent, flat.rent, flat.rent, flat.rent - 100):
        search.market.reprice(flat, rent)
        search.market.bump(flat, with_new_id=True)
        told.append([heading for heading, _ in search.crawl() if heading != "Removed"])

    assert told == [["Relisted"], [], [], ["Relisted"]]
