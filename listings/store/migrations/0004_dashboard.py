"""Summaries, marks, the word index and the dashboard's indexes. Never edit the frozen tables."""

from typing import Any

from peewee import (
    BigIntegerField,
    BooleanField,
    Database,
    DoubleField,
    ForeignKeyField,
    IntegerField,
    Model,
    PostgresqlDatabase,
    TextField,
)

from listings.store.browse.word_index import indexed_words


class Listing(Model):
    """Only referred to."""


class Summary(Model):
    listing = ForeignKeyField(Listing, primary_key=True)
    is_active = BooleanField()
    deal = TextField(null=True)
    amount = DoubleField(null=True, index=True)
    per_sqm = DoubleField(null=True, index=True)
    sqm = DoubleField(null=True, index=True)
    rooms = DoubleField(null=True)
    reduction = DoubleField(null=True, index=True)
    listed_at = BigIntegerField(index=True)
    has_position = BooleanField()
    news_id = IntegerField(index=True)


class Mark(Model):
    listing = ForeignKeyField(Listing, primary_key=True)
    kind = TextField()


class Secret(Model):
    name = TextField(primary_key=True)
    value = TextField()


_INDEXES = (
    ("change", ("kind", "baseline", "id")),
    ("change", ("source", "kind", "baseline", "id")),
    ("run", ("run_type", "started_at")),
    ("run", ("run_type", "source", "started_at")),
)

_AMOUNT = "CASE currency WHEN 'BGN' THEN round(price / 1.95583, 2) ELSE CAST(price AS REAL) END"
_FILL_SUMMARIES = f"""
    INSERT INTO summary (listing_id, is_active, deal, amount, per_sqm, sqm, rooms, reduction,
                         listed_at, has_position, news_id)
    SELECT id, is_active, deal, amount, amount / sqm_total, sqm_total, rooms_count,
        CASE WHEN amount < first_amount THEN 1 - amount / first_amount END,
        CASE WHEN published BETWEEN 946684800 AND seen THEN published ELSE seen END,
        latitude IS NOT NULL AND longitude IS NOT NULL,
        (SELECT coalesce(max(id), 0) FROM change WHERE listing_id = known.id AND NOT baseline)
    FROM (
        SELECT *, {_AMOUNT} AS amount,
            (SELECT {_AMOUNT} FROM price WHERE listing_id = listing.id ORDER BY id) AS first_amount,
            CAST(strftime('%s', substr(first_seen_at, 1, 19)) AS INTEGER) AS seen,
            CAST(strftime('%s', published_at) AS INTEGER) AS published
        FROM listing
    ) AS known
"""
_NOTE_NEWS = """
    CREATE TRIGGER note_news AFTER INSERT ON change WHEN NOT new.baseline BEGIN
        UPDATE summary SET news_id = new.id WHERE listing_id = new.listing_id;
    END
"""
_WORD_INDEX = """
    CREATE VIRTUAL TABLE listing_words
    USING fts5(words, tokenize = 'ascii', detail = none, columnsize = 0)
"""
_VOCABULARY = "CREATE VIRTUAL TABLE listing_vocabulary USING fts5vocab(listing_words, row)"

# PostgreSQL has no rows to derive from: it gets all its first migrations in one transaction.
_IN_POSTGRES = (
    """
    CREATE FUNCTION note_news() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        UPDATE summary SET news_id = new.id WHERE listing_id = new.listing_id;
        RETURN NULL;
    END $$
    """,
    """
    CREATE TRIGGER note_news AFTER INSERT ON change
    FOR EACH ROW WHEN (NOT new.baseline) EXECUTE FUNCTION note_news()
    """,
    "CREATE TABLE listing_words (rowid bigint PRIMARY KEY, words tsvector NOT NULL)",
    "CREATE INDEX listing_words_words ON listing_words USING gin (words)",
    # Unlike SQLite's, an index yields an order only if it has the ties and the NULLs in place.
    "DROP INDEX summary_amount, summary_per_sqm, summary_sqm, summary_reduction",
    "DROP INDEX summary_listed_at, summary_news_id",
    *(
        f"CREATE INDEX summary_{column} ON summary ({column}, listing_id)"
        for column in ("amount", "per_sqm", "listed_at", "news_id")
    ),
    *(
        f"CREATE INDEX summary_{column}_down ON summary ({column} NULLS FIRST, listing_id)"
        for column in ("amount", "sqm", "reduction")
    ),
)


def up(migrator: Any, db: Database) -> None:
    tables = [Summary, Mark, Secret]
    db.bind(tables)
    db.create_tables(tables)
    migrator.migrate(*(migrator.add_index(table, columns) for table, columns in _INDEXES))
    if isinstance(db, PostgresqlDatabase):
        _derive_in_postgres(db)
    else:
        _derive_in_sqlite(db)


def _derive_in_postgres(db: Any) -> None:
    for statement in _IN_POSTGRES:
        db.execute_sql(statement)


def _derive_in_sqlite(db: Any) -> None:
    for statement in (_FILL_SUMMARIES, _NOTE_NEWS, _WORD_INDEX, _VOCABULARY):
        db.execute_sql(statement)
    texts = "title, address, district, postcode, external_id, description"
    for listing_id, *values in db.execute_sql(f"SELECT id, {texts} FROM listing"):
        db.execute_sql(
            "INSERT INTO listing_words (rowid, words) VALUES (?, ?)",
            (listing_id, indexed_words(values)),
        )
