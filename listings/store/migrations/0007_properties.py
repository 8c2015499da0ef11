"""Links between adverts. The tables are frozen copies: never edit them."""

from typing import Any

from peewee import (
    BigIntegerField,
    BooleanField,
    CompositeKey,
    Database,
    IntegerField,
    Model,
    PostgresqlDatabase,
    TextField,
)


class Link(Model):
    one_id = IntegerField()
    other_id = IntegerField(index=True)
    is_same = BooleanField()
    by_user = BooleanField()
    reasons = TextField()
    at = TextField()

    class Meta:
        indexes = ((("one_id", "other_id"), True),)


class Member(Model):
    listing_id = IntegerField(primary_key=True)
    property_id = IntegerField(index=True)


class LinkKey(Model):
    key = BigIntegerField()
    listing_id = IntegerField()

    class Meta:
        table_name = "link_key"
        primary_key = CompositeKey("key", "listing_id")


class LinkDue(Model):
    listing_id = IntegerField(primary_key=True)
    site = TextField(index=True)
    is_backlog = BooleanField()

    class Meta:
        table_name = "link_due"
        legacy_table_names = False


def up(migrator: Any, db: Database) -> None:
    tables: list[Any] = [Link, Member, LinkKey, LinkDue]
    db.bind(tables)
    # SQLite would otherwise keep each key twice, in the table and in its index.
    LinkKey._meta.without_rowid = not isinstance(db, PostgresqlDatabase)
    db.create_tables(tables)
    migrator.migrate(migrator.add_column("change", "reworded", BooleanField(null=True)))
    execute: Any = db.execute_sql
    execute("INSERT INTO link_due SELECT id, site, TRUE FROM listing")
