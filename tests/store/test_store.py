import hashlib
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import pytest
from peewee import IntegrityError, SqliteDatabase
from playhouse.migrations import Runner
from playhouse.schema_diff import diff_models

from listings import store
from listings.errors import UserError
from listings.events.queries import event_pages
from listings.feeds.queries import reports
from listings.items import Advert
from listings.property.queries import listings, pages_due
from listings.store import models, pages
from listings.store.database import open_database
from listings.store.locks import Lock, channel_lock, is_held
from listings.web.queries import runs
from listings.web.queries.listings import Criteria, Selection
from tests.support.commits import NOW, commit, result_page, start_run

# It cannot be compressed into an index entry.
LONG = hashlib.shake_128().hexdigest(5000)


@pytest.fixture
def opened(location):
    open_database(location)


def test_the_migrations_build_what_the_models_describe(tmp_path):
    open_database(tmp_path / "new" / "listings.db")
    database = models.database.obj

    difference = diff_models(database, models.Table.__subclasses__())

    assert not difference, difference
    assert database.execute_sql("pragma journal_mode").fetchone() == ("wal",)
    assert "listing_content_hash" in [index.name for index in database.get_indexes("listing")]


@pytest.mark.both_databases
def test_a_database_from_a_newer_version_is_refused(project, location):
    open_database(location)
    project.sql("insert into schema_migration (name, applied) values ('9999_x', '2030-01-01')")

    with pytest.raises(UserError, match="newer version"):
        open_database(location)


def test_a_file_that_is_no_database_is_refused_and_left_alone(tmp_path):
    path = tmp_path / "listings.db"
    path.write_bytes(b"my notes " * 100)

    with pytest.raises(UserError, match="not a database"):
        open_database(path)

    assert path.read_bytes() == b"my notes " * 100


def test_an_older_schema_is_migrated_with_its_rows(tmp_path):
    path = tmp_path / "listings.db"
    old = SqliteDatabase(path)
    Runner(old, str(Path(store.__file__).with_name("migrations"))).up("0001_listings")
    counts = "requests, processed_pages, unchanged_pages, new_listings, updated_listings"
    old.execute_sql(
        f"insert into run (run_type, source, site, status, started_at, {counts}, listings_checked,"
        " listings_marked_inactive)"
        " values ('sweep', 'a', 'b', 'finished', '2027-01-01', 7,0,0,0,0,0,0)"
    )
    old.close()

    open_database(path)

    assert [(run.requests, run.llm_calls) for run in models.Run.select()] == [(7, 0)]


def test_a_zipped_package_migrates_and_later_opens_load_nothing_slow(tmp_path):
    package = Path(store.__file__).parent.parent
    egg = shutil.make_archive(tmp_path / "egg", "zip", package.parent, package.name)
    script = (
        "import pathlib, sys; sys.path.insert(0, sys.argv[1]);"
        "from listings.store import database; database.open_database(pathlib.Path('a.db'));"
        "assert database.__file__.startswith(sys.argv[1]); print(*sys.modules)"
    )
    first, second = (
        set(subprocess.check_output([sys.executable, "-c", script, egg], cwd=tmp_path).split())
        for _ in range(2)
    )

    migrating = {b"playhouse.migrations", b"listings.store.migrations.0004_dashboard"}
    assert first & {*migrating, b"psycopg"} == migrating
    assert not second & {*migrating, b"psycopg", b"scrapy"}


@pytest.mark.both_databases
def test_odd_text_and_numbers_are_stored_and_are_no_edit_next_time(opened):
    card = Advert(
        url="https://a.example/\ud83d",
        external_id="1\0",
        title="a\0b\ud83d",
        attributes={"k\udc00": ["\0"]},
        floor_number=2**40,
        bedrooms=10**30,
        sqm_total=float("nan"),
    )
    commit(result_page(card, total=2**33))

    assert commit(result_page(card, total=2**33)).news == []
    row = listings.get(1)
    assert (row.title, row.attributes) == ("a\ufffdb\ufffd", {"k\ufffd": ["\ufffd"]})
    assert (row.floor_number, row.bedrooms, row.sqm_total) == (2**40, None, None)
    assert pages.find(pages.results_key("flats", 1)).total == 2**33
    assert start_run("\0\ud83d").id == runs.oldest(0, 9, source="\ufffd\ufffd")[0].id


@pytest.mark.both_databases
def test_very_long_addresses_ids_and_texts_are_stored_and_found_again(opened):
    url, words = f"https://a.example/{LONG}", " ".join(f"w{n}" for n in range(150_000))
    cards = (Advert(url=url, description=words), Advert(url=f"{url}/2", external_id=LONG))
    commit(result_page(*cards))

    moved = replace(cards[1], url="https://a.example/moved")
    assert [entry.listing_id for entry in commit(result_page(cards[0], moved)).entries] == [1, 2]
    assert Selection(Criteria(q="w77")).ids("newest", 0, 9) == [1]
    assert event_pages.find_or_create(url, NOW, NOW) == event_pages.find(url)
    with pytest.raises(IntegrityError):
        models.EventPage.create(url=url, url_key=url[8:], last_seen_at=NOW, watch_until=NOW)


@pytest.mark.both_databases
def test_a_page_never_read_comes_before_one_that_was(opened):
    commit(result_page(*(Advert(url=f"https://a.example/{n}") for n in range(2))))
    listings.update(listings.get(1), detail_due=True, detail_read_at=NOW)
    listings.update(listings.get(2), detail_due=True)

    assert pages_due.for_sweep("flats", NOW, 9) == [2, 1]


@pytest.mark.both_databases
def test_sums_are_integers(opened):
    models.Run.update(requests=2**40).where(models.Run.id == start_run().id).execute()

    assert repr(runs.work("discovery", None, NOW, NOW + timedelta(1)).requests) == str(2**40)


@pytest.mark.both_databases
def test_a_long_export_is_fetched_in_batches(opened):
    change = {"run": start_run().id, "at": NOW, "source": "flats", "url": "", "kind": "new"}
    models.Change.insert_many([change] * 1200).execute()
    queries = []
    models.database.query_hooks.append(queries.append)

    assert [change.id for change in reports.changes(after=7)] == list(range(8, 1201))
    assert len(queries) > 2


@pytest.mark.both_databases
def test_a_lock_excludes_others_of_its_name_in_any_thread(opened):
    first, second = Lock("a"), Lock("a")
    assert first.try_acquire()
    second.release()

    assert (second.try_acquire(), is_held("a"), is_held("b")) == (False, True, False)
    with ThreadPoolExecutor(1) as thread:
        assert thread.submit(lambda: (Lock("a").try_acquire(), is_held("a"))).result() == (0, 1)
    assert first.try_acquire()
    first.release()
    assert (is_held("a"), second.try_acquire()) == (False, True)


@pytest.mark.both_databases
def test_one_sender_at_a_time_has_a_channel(opened):
    with channel_lock("a", wait=False) as first, channel_lock("a", wait=False) as second:
        assert (first, second) == (True, False)
    with channel_lock("a", wait=False) as third:
        assert third


@pytest.mark.both_databases
def test_new_cards_keep_the_pages_order_around_known_and_repeated_ones(opened):
    cards = [Advert(url=f"https://a.example/{n}", title=f"Flat {n}") for n in range(1200)]
    commit(result_page(cards[700]))

    outcome = commit(result_page(*cards[:3], replace(cards[1], promoted=True), *cards[3:]))

    assert [listings.get(e.listing_id).url for e in outcome.entries] == [c.url for c in cards]
    assert pages.entries(pages.results_key("flats", 1))[700].listing_id == 1
    stored = [(change.id, change.listing_id, change.url) for change in reports.changes(1)]
    assert stored == [(news.change_id, news.listing, news.url) for news in outcome.news]
    assert len(stored) == 1199
