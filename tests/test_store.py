import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from peewee import SqliteDatabase
from playhouse.migrations import Runner
from playhouse.schema_diff import diff_models

from listings import store
from listings.errors import UserError
from listings.store import models
from listings.store.database import open_database


def test_the_migrations_build_what_the_models_describe(tmp_path):
    open_database(tmp_path / "new" / "listings.db")
    database = models.database.obj

    difference = diff_models(database, models.Table.__subclasses__())

    assert not difference, difference
    assert database.execute_sql("pragma journal_mode").fetchone() == ("wal",)
    assert ["content_hash"] in [index.columns for index in database.get_indexes("listing")]


def test_a_database_from_a_newer_version_is_refused(tmp_path):
    path = tmp_path / "listings.db"
    open_database(path)
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("insert into schema_migration (name, applied) values ('9999_x', '')")

    with pytest.raises(UserError, match="newer version"):
        open_database(path)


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
