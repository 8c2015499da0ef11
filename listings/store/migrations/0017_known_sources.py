"""Which sources are watched, so that one can be renamed, paused, removed and forgotten."""

from typing import Any

from peewee import BigIntegerField, BooleanField, Database, Model, TextField

_FROM_LAST_RUNS = """
    INSERT INTO known_source (source, identity, is_watched)
    SELECT source, coalesce(definition, ''), TRUE FROM run
    WHERE id IN (SELECT max(id) FROM run WHERE run_type != 'crawl' GROUP BY source)
"""


def up(migrator: Any, db: Database) -> None:
    class Table(Model):
        class Meta:
            database = db
            legacy_table_names = False

    class KnownSource(Table):
        source = TextField(primary_key=True)
        identity = TextField()
        file = TextField(null=True)
        is_watched = BooleanField()

    class ForgottenId(Table):
        name = TextField(primary_key=True)
        highest = BigIntegerField()

    db.create_tables([KnownSource, ForgottenId])
    migrator.migrate(
        migrator.add_column("listing", "unwatched_since", TextField(null=True)),
        migrator.add_index("listing", ("unwatched_since",)),
    )
    execute: Any = db.execute_sql
    execute(_FROM_LAST_RUNS)
