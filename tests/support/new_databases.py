"""A process runs the migrations of a new SQLite database once, and later replays their result.

Running them all takes as long as a small crawl, and most tests start with a new database.
"""

import tempfile
from contextlib import closing
from pathlib import Path

from peewee import SqliteDatabase

from listings.store import change_ids, schema


def share():
    migrate, names = schema.migrate, schema.names()
    with tempfile.TemporaryDirectory() as folder, closing(SqliteDatabase(f"{folder}/db")) as first:
        migrate(first)
        statements = list(_statements_that_build(first))

    def migrate_or_replay(database):
        is_new = isinstance(database, SqliteDatabase) and not database.get_tables()
        if not is_new or schema.names() != names:
            migrate(database)
            return
        for statement in statements:
            database.execute_sql(*statement)
        # The one value that belongs to the file itself.
        inode = str(Path(database.database).stat().st_ino)
        database.execute_sql(f"DELETE FROM {change_ids.TABLE}")
        database.execute_sql(f"INSERT INTO {change_ids.TABLE} VALUES (?)", [inode])

    schema.migrate = migrate_or_replay


def _statements_that_build(database):
    query = "SELECT type, name, sql FROM sqlite_master WHERE sql NOT NULL ORDER BY rowid"
    entries = database.execute_sql(query).fetchall()
    virtual = [name for _, name, sql in entries if sql.startswith("CREATE VIRTUAL")]
    for kind, name, sql in entries:
        # A virtual table makes these itself.
        if name.startswith(tuple(f"{table}_" for table in virtual)):
            continue
        yield sql, ()
        if kind == "table" and name not in virtual:
            for row in database.execute_sql(f'SELECT * FROM "{name}"').fetchall():
                yield f'INSERT INTO "{name}" VALUES ({", ".join("?" * len(row))})', row
