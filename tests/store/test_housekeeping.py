"""The daily tidying makes the database smaller, and loses nothing."""

import pytest

from listings.demo.rental_portal import RentalPortal
from listings.demo.rentals import Rentals
from listings.store.database import open_database
from listings.store.models import database
from tests.support.webhook import Webhook
from tests.web.serving import served


def everything(project):
    return project.export("listings"), project.export("changes")


@pytest.fixture
def hook(serve):
    return Webhook(serve)


@pytest.fixture
def site(project, portal, hook):
    """Its first flat was edited, cut and removed, and a run has tidied up eight days later."""
    site = portal(size=4, page_size=10)
    project.tell({"to": hook.url, "changes": ["new", "price_drop", "removed"]})
    site.gone = flat = site.flats[0]
    project.crawl("discovery")
    site.market.rewrite(flat, f"Ein Wintergarten, größer als 日本の部屋. {flat.description}")
    site.market.reprice(flat, flat.price - 5000)
    project.advance(days=2)
    project.crawl("sweep")
    site.market.remove(flat)
    project.advance(days=2)
    project.listings("run", strikes=1)
    assert project.kinds() == ["price_drop", "edited", "removed"]
    site.before = project.stored()[flat.id], project.export("changes")
    site.why = project.listings("alerts", "why", site.before[0]["url"]).out
    project.advance(days=8)
    project.crawl("discovery")
    return site


@pytest.mark.sqlite_only
def test_an_old_advert_is_packed_and_reads_as_before(project, site):
    packed = project.sql("select external_id from listing where typeof(description) = 'blob'")

    assert packed == [(site.gone.id,)]
    assert project.sql("select count(*) from page_state where number is null") == [(3,)]
    assert (project.stored()[site.gone.id], project.export("changes")) == site.before
    assert project.sql("select count(*) from listing_words('wintergarten')") == [(1,)]
    assert project.sql("select count(*) from alert") == [(0,)]
    assert site.why.count("delivered") == 2
    assert project.listings("alerts", "why", site.before[0]["url"]).out == site.why


@pytest.mark.sqlite_only
def test_the_dashboard_finds_and_shows_an_old_advert(project, site):
    own_page = f"/listings/{site.before[0]['id']}"

    with served(project) as client:
        pages = [
            client.get(path).text
            for path in (own_page, "/listings?status=gone&q=wintergarten", "/feeds/changes.atom")
        ]

    assert [site.gone.title in page for page in pages] == [True] * 3
    assert "größer als" in pages[0]
    assert site.before[0]["url"] in pages[0]


@pytest.mark.both_databases
def test_an_old_advert_comes_back_with_its_changes(project, site):
    site.flats.insert(0, site.gone)
    site.market.reprice(site.gone, site.gone.price - 5000)
    site.market.rewrite(site.gone, "It was rebuilt after a fire, and has a loggia now.")
    project.advance(days=1)

    project.listings("run")

    news = {change["kind"]: change for change in project.news()[3:]}
    assert set(news) == {"returned", "price_drop", "edited"}
    assert news["edited"]["old"]["description"] == site.before[0]["description"]
    assert project.sql("select count(*) from sighting where is_dormant") == [(0,)]
    assert project.sql("select count(*) from alert where state = 'sent'") == [(3,)]
    if not project.database_url:
        found = "select count(*) from listing_words('{}')"
        assert [project.sql(found.format(w)) for w in ("wintergarten", "loggia")] == [
            [(0,)],
            [(1,)],
        ]


@pytest.mark.sqlite_only
def test_an_old_advert_is_relisted(project, site):
    site.market.relist(site.gone, site.gone.price)

    project.crawl("discovery")

    assert "relisted" in project.kinds()


@pytest.mark.sqlite_only
def test_packed_adverts_are_copied_to_postgres(project, site, postgres_url):
    before = everything(project)

    assert project.listings("copy-database", postgres_url).code == 0

    project.use_database(postgres_url)
    assert everything(project) == before
    assert project.sql(
        "select count(*) from listing_words where words @@ 'loggia | wintergarten'"
    ) == [(1,)]


@pytest.mark.both_databases
def test_quiet_runs_are_thinned_out_after_a_month(project, portal):
    site = portal(size=2)
    for number in range(5):
        if number == 2:
            site.market.add()
        project.crawl("discovery")
    project.advance(days=30)
    project.crawl("discovery")
    assert len(project.export("runs")) == 6

    project.advance(days=1)
    project.crawl("discovery")

    assert [run["id"] for run in project.export("runs")] == [1, 3, 5, 6, 7]


@pytest.mark.sqlite_only
def test_a_sample_is_kept_as_long_as_a_packed_advert(project, site, portal):
    other = portal(size=1, id="other")
    project.watch(site.source(), other.source("other"))
    project.crawl("discovery", "-a", "source=other")

    assert project.listings("forget", "other", "--yes").code == 0
    assert project.stored()[site.gone.id] == site.before[0]

    assert project.listings("forget", "flats", "--yes").code == 0
    assert project.sql("select * from text_sample") == []
    assert project.sql("select * from listing_vocabulary") == []


def test_an_advert_that_was_long_excluded_is_followed_again(project, serve):
    market = Rentals()
    *_, dear = (market.add(rent) for rent in (700, 800, 900, 1300))
    search = serve(RentalPortal(market)).origin + "/flats?max_price="
    for limit, days in ((1400, 1), (1000, 8), (1000, 1)):
        project.watch({"id": "flats", "url": f"{search}{limit}"})
        project.crawl("discovery")
        project.advance(days=days)
    assert project.sql("select count(*) from sighting where is_dormant") == [(1,)]

    project.watch({"id": "flats", "url": f"{search}1400"})
    project.crawl("discovery")
    market.remove(dear)
    project.advance(days=2)
    project.listings("run", strikes=1)

    assert (project.kinds()[-1], project.stored()[dear.id]["is_active"]) == ("removed", False)
    assert "new" not in project.kinds()


def test_the_file_is_rewritten_only_for_large_gaps(tmp_path):
    open_database(tmp_path / "listings.db")
    database.execute_sql("create table filler as select zeroblob(1000000) as value")
    database.execute_sql("update filler set value = 0")

    assert not database.obj.close_gaps(1000)
    assert database.pragma("freelist_count") > 200
    assert database.obj.close_gaps(1_000_000)
    assert database.pragma("freelist_count") == 0
