"""Alerts and source health. The tables are frozen copies: never edit them."""

from typing import Any

from peewee import SQL, BooleanField, Database, ForeignKeyField, IntegerField, Model, TextField


class Listing(Model):
    """Only referred to."""


class Run(Model):
    """Only referred to."""


class SourceHealth(Model):
    source = TextField(primary_key=True)
    broken_jobs = TextField()

    class Meta:
        table_name = "source_health"


class Alert(Model):
    channel = TextField()
    position = TextField()
    key = TextField()
    state = TextField()
    title = TextField()
    body = TextField()
    moment = TextField(null=True)
    created_at = TextField()
    sent_at = TextField(null=True)
    attempts = IntegerField(default=0)
    filters = TextField(null=True)
    listing = ForeignKeyField(Listing, null=True, index=False)
    run = ForeignKeyField(Run, null=True, index=False)

    class Meta:
        table_name = "alert"
        indexes = ((("channel", "key"), True), (("state", "channel"), False))


def up(migrator: Any, db: Database) -> None:
    tables = [SourceHealth, Alert]
    db.bind(tables)
    db.create_tables(tables)
    flag = BooleanField(constraints=[SQL("DEFAULT FALSE")])
    migrator.migrate(
        migrator.add_column("source_state", "is_summarised", flag, allow_not_null=True)
    )
