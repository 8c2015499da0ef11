"""Copying the open SQLite database into an empty PostgreSQL one."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any

import psycopg
from psycopg.sql import SQL, Identifier

from listings.errors import UserError
from listings.store import change_ids, statements, word_index
from listings.store.database import StoreError, consistent_view
from listings.store.models import database
from listings.store.packing import unpack
from listings.store.postgres.database import Postgres, reason
from listings.store.schema import HISTORY_TABLE
from listings.store.storable import storable_scalar

_WORDS = "listing_words"
# SQLite's own tables, and those in which FTS5 keeps the word index.
_INTERNAL = ("sqlite_", f"{_WORDS}_", "listing_vocabulary")

# For each index, foreign key and trigger: how to set it aside, and how to bring it back.
_SAFEGUARDS = """
    WITH copied AS (SELECT quote_ident(name)::regclass AS id FROM unnest(%s::text[]) AS name)
    SELECT format('DROP INDEX %%s', indexrelid::regclass), pg_get_indexdef(indexrelid)
    FROM pg_index JOIN copied ON id = indrelid
    WHERE indexrelid NOT IN (SELECT conindid FROM pg_constraint)
    UNION ALL
    SELECT format('ALTER TABLE %%s DROP CONSTRAINT %%I', id, conname),
        format('ALTER TABLE %%s ADD CONSTRAINT %%I %%s', id, conname, pg_get_constraintdef(oid))
    FROM pg_constraint JOIN copied ON id = conrelid WHERE contype = 'f'
    UNION ALL
    SELECT format('ALTER TABLE %%s DISABLE TRIGGER USER', id),
        format('ALTER TABLE %%s ENABLE TRIGGER USER', id)
    FROM copied
"""


def copy_into(target: Postgres, progress: Callable[[str, int], None]) -> list[str]:
    """All or nothing. `progress` hears of each table and its rows. Returns the tables left out."""
    try:
        with closing(target), consistent_view(), target.migrating():
            ours = {name for name in database.get_tables() if not name.startswith(_INTERNAL)}
            known = set(target.get_tables())
            tables = sorted(ours & known - {HISTORY_TABLE, change_ids.TABLE})
            _claim(target, tables)
            with _without_safeguards(target.connection(), tables):
                for table in tables:
                    progress(table, _copy_table(target, table))
            for table in tables:
                _make_ready(target, table)
            if change_ids.is_copy():
                target.execute_sql(f"DELETE FROM {change_ids.TABLE}")
    except (StoreError, psycopg.Error, sqlite3.Error) as error:
        raise UserError(f"Nothing was copied to {target.description}: {reason(error)}") from None
    return sorted(ours - known)


def _claim(target: Postgres, tables: list[str]) -> None:
    """Nobody else can write between the look and the copy."""
    names = SQL(", ").join(map(Identifier, tables))
    # The first look spares a database that is in use from being locked.
    _refuse_data(target, tables)
    target.connection().execute(SQL("LOCK TABLE {}").format(names))
    _refuse_data(target, tables)


def _refuse_data(target: Postgres, tables: list[str]) -> None:
    for table in tables:
        if target.execute_sql(f'SELECT 1 FROM "{table}" LIMIT 1').fetchone():
            raise UserError(
                f"There is data in {target.description} already, in its table {table}. "
                "Copy into a new database."
            )


@contextmanager
def _without_safeguards(connection: psycopg.Connection[Any], tables: list[str]) -> Iterator[None]:
    """Indexing and checking afterwards is far quicker, and what triggers derive is copied too."""
    safeguards = connection.execute(_SAFEGUARDS, [tables]).fetchall()
    for set_aside, _ in safeguards:
        connection.execute(set_aside)
    yield
    for _, bring_back in safeguards:
        connection.execute(bring_back)


def _copy_table(target: Postgres, table: str) -> int:
    columns = ", ".join(f'"{column.name}"' for column in target.get_columns(table))
    rows = _rows(table, columns)
    # Frozen rows need no first vacuum. That takes a table which this transaction has emptied.
    target.execute_sql(f'TRUNCATE "{table}"')
    with target.connection().cursor().copy(f'COPY "{table}" ({columns}) FROM STDIN FREEZE') as copy:
        for row in rows:
            copy.write_row([storable_scalar(v) if isinstance(v, str) else v for v in row])
    had, has = _count(database, "listing" if table == _WORDS else table), _count(target, table)
    if had != has:
        raise UserError(f"Nothing was copied: {has} of the {had} rows of {table} arrived.")
    return has


def _rows(table: str, columns: str) -> Iterator[Sequence[Any]]:
    if table == _WORDS:
        # SQLite's index does not give its words back.
        ids = statements.ids_from("SELECT id FROM listing", ())
        return ((i, word_index.as_tsvector(words)) for i, words in word_index.words_of(ids))
    stored = database.execute_sql(f'SELECT {columns} FROM "{table}"')
    return ([unpack(value, database) for value in row] for row in stored)


def _count(side: Any, table: str) -> int:
    return int(side.execute_sql(f'SELECT count(*) FROM "{table}"').fetchone()[0])


def _make_ready(target: Postgres, table: str) -> None:
    """New ids follow the copied ones, and the planner knows the table."""
    deleted = dict(target.execute_sql("SELECT name, highest FROM forgotten_id").fetchall())
    for column in target.get_columns(table):
        if column.identity:
            target.execute_sql(
                f'SELECT setval(pg_get_serial_sequence(%s, %s), greatest(max("{column.name}"), %s))'
                f' FROM "{table}"',
                (f'"{table}"', column.name, deleted.get(table)),
            )
    target.execute_sql(f'ANALYZE "{table}"')
