from dataclasses import replace

import pytest

from listings.demo.layout import Layout

MISREADINGS = {
    "price": lambda flat: round(flat.price / flat.sqm),
    "sqm": lambda flat: flat.sqm * 7,
    "title": lambda flat: "Top offer",
}
CARDS, PAGES, BOTH = {True}, {False}, {True, False}


class Redesigned(Layout):
    """The markup's field holds another value, and only a profile finds the right price."""

    field, where = "price", frozenset()

    def node(self, flat, *, is_card):
        wrong = {self.field: MISREADINGS[self.field](flat)} if is_card in self.where else {}
        node = super().node(replace(flat, **wrong), is_card=is_card)
        return node | {"url": self.advert_path(flat)}

    def advert(self, flat, suggestions):
        reply = super().advert(flat, suggestions)
        name = self.node(flat, is_card=False)["name"]
        body = reply.body.replace(f">{flat.title}<", f">{name}<")
        return replace(reply, body=body.replace("</h1>", f"</h1><b hidden>€{flat.price}</b>"))


@pytest.fixture
def site(project, visited_portal):
    site = visited_portal(lambda: project.crawl("discovery"))
    site.layout = Redesigned()
    return site


@pytest.fixture
def hook(project, site, new_hook):
    hook = new_hook()
    project.tell({"to": hook.url, "changes": ["new", "price_drop", "edited", "health"]})
    return hook


def values(project):
    return {
        key: (x["title"], x["sqm_total"], [entry["price"] for entry in x["price_history"]])
        for key, x in project.stored().items()
    }


def cut(site, flat):
    site.market.reprice(flat, flat.price - 4000)


@pytest.mark.parametrize(
    ("field", "where"),
    [("price", CARDS), ("price", PAGES), ("price", BOTH), ("sqm", BOTH), ("title", BOTH)],
    ids=["price on cards", "price on pages", "price", "area", "title"],
)
def test_wrong_values_are_held_until_the_site_goes_back(project, site, hook, field, where):
    true = values(project)
    site.layout.field, site.layout.where = field, where
    cheaper, new = site.flats[1], site.market.add()
    cut(site, cheaper)

    for _ in range(2):
        assert project.listings("run", stale_hours=0).code == 1

    messages = hook.take()
    (broken,) = [message for message in messages if message.startswith("Broken")]
    (arrival,) = [message for message in messages if message.startswith("New")]
    assert "jumped at once" in broken
    assert "listings run --source flats --force" in broken
    assert (f"{new.price:,}" in arrival) is ((field, where) != ("price", BOTH))
    assert f"{MISREADINGS['price'](new):,} EUR" not in arrival.splitlines()[0]
    assert "Top offer" not in arrival

    site.layout.where = set()
    assert project.listings("run").code == 0

    headings = [message.partition(":")[0] for message in messages] + hook.headings()
    assert sorted(headings) == ["Broken", "New", "Price drop", "Recovered"]
    true[cheaper.id][2].append(cheaper.price)
    assert values(project) == true | {new.id: (new.title, new.sqm, [new.price])}
    assert sorted(project.kinds()) == ["new", "price_drop"]


def test_one_page_is_enough_to_notice_it_and_status_keeps_saying_so(project, site, hook):
    site.layout.where = PAGES

    project.crawl("sweep", stale_hours=0, sweep_max_details=1, status="partial")
    site.market.remove(site.flats[0])
    for _ in range(2):
        project.advance(hours=25)
        project.crawl("discovery", status="partial", verification_max=0)
        project.crawl("verification", status="partial")

    assert "on the adverts' pages, the price of 3 listings" in project.listings("status").out
    assert (project.kinds(), hook.headings()) == (["removed"], ["Broken"])


def test_a_first_page_of_new_adverts_waits_for_the_known_ones(project, site, hook):
    site.layout.where = CARDS
    new = [site.market.add() for _ in range(3)]

    project.crawl("discovery", status="partial")

    assert [values(project)[flat.id][2] for flat in new] == [[flat.price] for flat in new]
    assert sorted(hook.headings()) == ["Broken", "New", "New", "New"]


def test_true_cuts_are_told_in_the_run_that_meets_them(project, site, hook):
    site.market.add(position=6)
    project.crawl("discovery")
    for flat in site.flats:
        # The last is alone on its page, where no other card can vouch for it.
        site.market.reprice(flat, flat.price * (50 if flat is site.flats[-1] else 97) // 100)

    project.crawl("discovery")

    assert project.kinds() == ["new"] + ["price_drop"] * 7


@pytest.mark.parametrize("where", [CARDS, PAGES, BOTH], ids=["cards", "pages", "both"])
def test_accepted_values_are_no_news_even_where_they_are_met_later(project, site, hook, where):
    site.layout.where = where
    project.crawl("sweep", stale_hours=0, status="partial")

    project.crawl("sweep", "-a", "force=true", stale_hours=0, sweep_pages=1, sweep_max_details=1)
    for _ in range(2):
        project.crawl("sweep", stale_hours=0)

    shown = MISREADINGS["price"] if where != CARDS else lambda flat: flat.price
    prices = {key: listing["price"] for key, listing in project.stored().items()}
    assert prices == {flat.id: shown(flat) for flat in site.flats}
    assert (project.news(), hook.headings()) == ([], ["Broken", "Recovered"])


def mend(project, site, css):
    (project.folder / "mended.yaml").write_text(f"detail: {{price: '{css}'}}")
    project.watch(site.source(site="mended.yaml"))


def test_a_mended_profile_resumes_and_tells_the_cut_made_meanwhile(project, site, hook):
    site.layout.where = PAGES
    site.pages[1] = site.results(1)
    cut(site, site.flats[0])
    project.crawl("sweep", stale_hours=0, status="partial")

    mend(project, site, "i")
    project.crawl("sweep", stale_hours=0, status="partial")
    mend(project, site, "main b")
    project.crawl("sweep", stale_hours=0)

    assert project.kinds() == ["price_drop"]
    assert sorted(hook.headings()) == ["Broken", "Price drop", "Recovered"]


def test_another_reader_is_no_redesign(project, site):
    site.layout.field, site.layout.where = "sqm", BOTH
    mend(project, site, "main b")

    project.crawl("sweep", stale_hours=0)

    assert project.news() == []
