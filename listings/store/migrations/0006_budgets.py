"""Budgets, slices and lists' order. The tables are frozen copies: never edit them."""

from typing import Any

from peewee import SQL, BooleanField, Database, DoubleField, IntegerField, Model, TextField


class ListOrder(Model):
    source = TextField(primary_key=True)
    listing_ids = TextField()

    class Meta:
        table_name = "list_order"


class Spending(Model):
    source = TextField()
    day = TextField()
    purpose = TextField()
    requests = IntegerField()

    class Meta:
        indexes = ((("source", "day", "purpose"), True),)


class RobotsFile(Model):
    url = TextField(primary_key=True)
    text = TextField()
    fetched_at = TextField()

    class Meta:
        table_name = "robots_file"


_TEXTS = (
    *("url", "unsplittable_by", "owner", "parent"),
    *("walking_since", "walked_before_at", "looked_at", "verified_through", "entrances"),
)
_FLAGS = ("is_capped", "was_whole", "is_split", "cards_show_dates")
_COUNTS = ("number", "slice_checkpoint")


def up(migrator: Any, db: Database) -> None:
    tables = [ListOrder, Spending, RobotsFile]
    db.bind(tables)
    db.create_tables(tables)
    columns: dict[str, Any] = {
        "total": IntegerField(null=True),
        "cut_at": IntegerField(null=True),
        "pages_a_look": DoubleField(constraints=[SQL("DEFAULT 1")]),
        **{name: TextField(null=True) for name in _TEXTS},
        **{name: BooleanField(constraints=[SQL("DEFAULT FALSE")]) for name in _FLAGS},
        **{name: IntegerField(constraints=[SQL("DEFAULT 0")]) for name in _COUNTS},
    }
    for name, field in columns.items():
        migrator.migrate(migrator.add_column("source_state", name, field, allow_not_null=True))
    migrator.migrate(migrator.add_index("source_state", ("owner",)))
