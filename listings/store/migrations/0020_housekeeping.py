"""The tables of housekeeping, a word index without its own copy of the text, and less to index."""

from typing import Any

from peewee import (
    BigIntegerField,
    Database,
    IntegerField,
    Model,
    PostgresqlDatabase,
    TextField,
)

from listings.store.word_index import indexed_words

_CHANGES = (
    "ALTER TABLE sighting ADD COLUMN is_dormant BOOLEAN NOT NULL DEFAULT FALSE",
    "CREATE INDEX sighting_awake ON sighting (source, listing_id) WHERE NOT is_dormant",
    "DROP INDEX listing_content_hash",
    "CREATE INDEX listing_content_hash ON listing (content_hash) WHERE is_active",
    "DROP INDEX change_event_id",
    "CREATE INDEX change_event_id ON change (event_id) WHERE event_id IS NOT NULL",
    "DROP INDEX run_source_run_type",
)
_WORD_INDEX = (
    "DROP TABLE listing_words",
    """
    CREATE VIRTUAL TABLE listing_words
    USING fts5(words, content = '', tokenize = 'ascii', detail = none)
    """,
)


def up(migrator: Any, db: Database) -> None:
    class Table(Model):
        class Meta:
            database = db
            legacy_table_names = False

    class Gaps(Table):
        id = IntegerField(primary_key=True)
        size = BigIntegerField()

    class PastAlerts(Table):
        listing_id = IntegerField(primary_key=True)
        alerts = TextField()

    class TextSample(Table):
        id = BigIntegerField(primary_key=True)
        site = TextField()
        text = TextField()

    db.create_tables([Gaps, PastAlerts, TextSample])
    _execute(db, *_CHANGES)
    if not isinstance(db, PostgresqlDatabase):
        _execute(db, *_WORD_INDEX)
        _index_words(db)


def _execute(db: Any, *statements: str) -> None:
    for statement in statements:
        db.execute_sql(statement)


def _index_words(db: Any) -> None:
    texts = "title, address, district, postcode, external_id, description"
    for listing_id, *values in db.execute_sql(f"SELECT id, {texts} FROM listing"):
        db.execute_sql(
            "INSERT INTO listing_words (rowid, words) VALUES (?, ?)",
            (listing_id, indexed_words(values)),
        )
