import sqlite3
from contextlib import closing

import pytest
from playhouse.schema_diff import diff_models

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
