"""Events and their pages. The tables are frozen copies: never edit them."""

from typing import Any

from peewee import (
    SQL,
    AutoField,
    BooleanField,
    Database,
    ForeignKeyField,
    IntegerField,
    Model,
    PostgresqlDatabase,
    TextField,
)

_RUN_COUNTS = (
    *("new_events", "updated_events", "ended_events"),
    *("llm_calls", "llm_input_tokens", "llm_output_tokens"),
)


class Event(Model):
    id = AutoField()
    uid = TextField()
    signature = TextField(index=True)
    artist = TextField(null=True)
    event_type = TextField()
    title = TextField()
    date = TextField(null=True)
    end_date = TextField(null=True)
    venue = TextField(null=True)
    action_required = BooleanField()
    action_deadline = TextField(null=True)
    action_description = TextField(null=True)
    action_url = TextField(null=True)
    closed = BooleanField()
    performance_ids = TextField()
    timezone = TextField()
    source_url = TextField()
    extracted_at = TextField()
    updated_at = TextField()
    revision = IntegerField(default=0)
    ends_at = TextField()
    ended = BooleanField()

    class Meta:
        table_name = "event"
        indexes = ((("ended", "ends_at"), False),)


class EventPage(Model):
    url = TextField()
    url_key = TextField(unique=True)
    title = TextField(null=True)
    checked_at = TextField(null=True)
    last_seen_at = TextField()
    last_event_at = TextField(null=True)
    watch_until = TextField()
    is_due = BooleanField(default=True)
    extractor = TextField(null=True)
    text_hash = TextField(null=True)
    said_gone = BooleanField(default=False)
    strikes = IntegerField(default=0)
    last_strike_at = TextField(null=True)
    is_gone = BooleanField(default=False)

    class Meta:
        table_name = "event_page"


class Mention(Model):
    page = ForeignKeyField(EventPage)
    event = ForeignKeyField(Event)
    announcement = TextField()
    is_current = BooleanField()

    class Meta:
        table_name = "mention"
        indexes = ((("page", "event"), True),)


class PageLink(Model):
    source = TextField()
    page = ForeignKeyField(EventPage)
    card_text = TextField()
    is_wanted = BooleanField()
    needs_title = BooleanField()
    baseline = BooleanField()

    class Meta:
        table_name = "page_link"
        indexes = ((("source", "page"), True),)


def up(migrator: Any, db: Database) -> None:
    tables = [Event, EventPage, Mention, PageLink]
    db.bind(tables)
    db.create_tables(tables)
    if isinstance(db, PostgresqlDatabase):
        _allow_long_addresses(db)
    event = ForeignKeyField(Event, field=Event.id, null=True)
    count = IntegerField(constraints=[SQL("DEFAULT 0")])
    migrator.migrate(
        *(migrator.add_column("run", name, count, allow_not_null=True) for name in _RUN_COUNTS),
        migrator.add_column("change", "event_id", event),
        migrator.add_column("source_state", "walked_at", TextField(null=True)),
    )


def _allow_long_addresses(db: Any) -> None:
    """As unique as with PostgreSQL's B-tree, which refuses an entry of over 2,704 bytes."""
    db.execute_sql("DROP INDEX eventpage_url_key")
    db.execute_sql("ALTER TABLE event_page ADD EXCLUDE USING hash (url_key WITH =)")
