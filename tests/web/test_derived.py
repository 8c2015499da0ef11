"""What is worked out for the pages: summaries, diffs and scales."""

from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import pytest
from peewee import chunked
from playhouse.schema_diff import diff_models

from listings.items import Advert
from listings.property.changes import Known
from listings.property.money import Money
from listings.property.queries import listings, price_history
from listings.property.similarity import word_diff
from listings.store.database import open_database
from listings.store.models import Change, Price, database
from listings.store.models.derived import Mark, Secret, Summary
from listings.web.charts import price_chart, round_levels
from listings.web.queries.listings import Criteria, Selection
from listings.web.wording import brief_span
from tests.support.commits import start_run

NOW = datetime(2027, 3, 1, 9, 0, 0, 999_999, tzinfo=UTC)


@pytest.fixture
def stored(location):
    """In leva, in euros after a drop from leva, and without a price."""
    open_database(location)
    leva = {"price": Decimal(195_583), "currency": "BGN", "sqm_total": 50}
    adverts = [
        Advert(url="https://a.example/1", title="Двустаен", published_at=date(2027, 1, 5), **leva),
        Advert(url="https://a.example/2", latitude=0, longitude=0, **leva),
        Advert(url="https://a.example/3", sqm_total=0, published_at=date.min),
    ]
    rows = [listings.draft("a.example", advert, NOW) for advert in adverts]
    listings.create_all([(r, Known(advert=a)) for r, a in zip(rows, adverts, strict=True)])
    price_history.add({row.id: Money(row.price, row.currency) for row in rows[:2]}, NOW)
    listings.update(
        rows[1], Known(advert=replace(adverts[1], price=Decimal(90_000), currency="EUR"))
    )
    run = start_run()
    Change.create(run=run, listing=rows[1], at=NOW, source="flats", url="", kind="price_drop")
    return rows


def found(order="cheapest", **criteria):
    return Selection(Criteria(**criteria)).ids(order, 0, 10)


@pytest.mark.both_databases
def test_leva_compare_as_euros_and_unknown_prices_come_last(stored):
    assert (found("cheapest"), found("dearest")) == ([2, 1, 3], [1, 2, 3])
    assert found(min_price=95_000, max_price=100_000) == found(q="двуст") == [1]


def test_the_sites_date_counts_for_age_unless_it_is_a_placeholder(stored):
    assert found("oldest") == [1, 2, 3]


@pytest.mark.both_databases
def test_a_page_far_down_an_order_is_found(stored, engine):
    columns = {"is_active": False, "has_position": False, "listed_at": 0, "amount": 1}
    is_sqlite = engine == "sqlite"
    database.execute_sql(
        "pragma foreign_keys = 0" if is_sqlite else "set session_replication_role = replica"
    )
    for ids in chunked(range(10, 6010), 1000):
        Summary.insert_many([{"listing": i, **columns} for i in ids]).execute()

    assert found(status="active") == [2, 1, 3]
    assert Selection(Criteria()).ids("cheapest", 5999, 3) == [6009, 2, 1]


@pytest.mark.both_databases
def test_the_last_change_orders_listings(stored):
    assert found("changed") == [2, 3, 1]


@pytest.mark.both_databases
def test_search_has_no_stop_words_stems_or_operators_and_follows_an_edit(stored):
    text = f"The Südbalkon flat, 2 ж. me@example.com 駅前物件 ガス {'y' * 3000}"
    listings.update(stored[0], title=None, description=text)
    hits = ["SUDBALK", "the", "2 ж", "駅前", "駅", "ｶﾞｽ", "example.com", "'sud' & !(the:*)\\", "yyy"]
    misses = ["th", "balkon", "駅物", "flats", "?!", "двустаен", "the nowhere"]

    assert [search for search in hits + misses if found(q=search) == [1]] == hits


def test_the_summary_follows_a_removal_and_a_return(stored):
    listings.update(stored[0], is_active=False)
    assert found(status="gone") == [1]

    listings.mark_seen([1], NOW)
    assert found(status="gone") == []


@pytest.mark.sqlite_only
def test_the_migration_derives_what_a_crawl_would_have(stored, location):
    def derived():
        # A later migration adds the other columns, and the deals that prices tell.
        columns = "is_active, amount, per_sqm, sqm, rooms, reduction, listed_at, has_position"
        queries = (
            f"select {columns}, news_id from summary",
            "select * from listing_vocabulary",
        )
        return [database.execute_sql(query).fetchall() for query in queries]

    expected = derived()
    indexes = (
        "select name from sqlite_master where name like '%baseline_id' or name like '%started_at'"
    )
    for statement in (
        *(f"drop index {name}" for (name,) in database.execute_sql(indexes).fetchall()),
        *(f"drop table {name}" for name in ("summary", "mark", "secret", "listing_words")),
        *("drop table listing_vocabulary", "drop trigger note_news"),
        "delete from schema_migration where name = '0004_dashboard'",
    ):
        database.execute_sql(statement)

    open_database(location)

    assert derived() == expected
    assert not diff_models(database.obj, [Mark, Secret])


@pytest.mark.parametrize(
    ("old", "new", "marked"),
    [
        ("a quiet flat", "a sunny flat", "a [quiet ]{sunny }flat"),
        ("a  flat", "a\nflat too", "a\nflat {too}"),
        (None, "new text", "{new text}"),
        ("駅から五分", "駅から十分", "駅から[五]{十}分"),
        ("x a b y", "z a b w", "[x ]{z }a b [y]{w}"),
    ],
)
def test_a_diff_marks_the_words_that_differ(old, new, marked):
    forms = {"kept": "%s", "removed": "[%s]", "added": "{%s}"}

    assert "".join(forms[piece.kind] % piece.text for piece in word_diff(old, new)) == marked


def test_a_diff_of_very_long_texts_loses_no_word():
    old, new = (" ".join(f"{letter}{n}" for n in range(5000)) for letter in "ab")

    assert [(piece.kind, piece.text) for piece in word_diff(old, new)] == [
        ("removed", old),
        ("added", new),
    ]


@pytest.mark.parametrize("amounts", [(100_000, 100_000), (0.5, 0.7), (950, 4_000_000)])
def test_a_scale_has_a_few_levels_around_the_amounts(amounts):
    levels = round_levels(*amounts)

    assert levels[0] < amounts[0] <= amounts[1] < levels[-1]
    assert len(levels) <= 6


def test_a_chart_converts_leva_and_leaves_out_other_currencies():
    history = [(70_000, "GBP"), (195_583, "BGN"), (90_000, "EUR")]
    prices = [Price(price=Decimal(amount), currency=unit, date=NOW) for amount, unit in history]

    assert [point.amount for point in price_chart(prices, NOW).points] == [100_000, 90_000]


@pytest.mark.parametrize(
    ("minutes", "words"), [(0.5, "30 s"), (59, "59 min"), (90, "1 h 30 min"), (47 * 60, "1 d 23 h")]
)
def test_time_left_is_never_rounded_up(minutes, words):
    assert brief_span(timedelta(minutes=minutes)) == words
