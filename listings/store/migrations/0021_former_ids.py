"""The ids that sources had, by which alert rules may still name them."""

from typing import Any

from peewee import Database, Model, TextField


class FormerId(Model):
    name = TextField(primary_key=True)
    source = TextField()

    class Meta:
        table_name = "former_id"


def up(migrator: Any, db: Database) -> None:
    db.bind([FormerId])
    db.create_tables([FormerId])
