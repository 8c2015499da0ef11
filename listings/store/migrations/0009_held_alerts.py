"""A held alert is judged by the filters in sources.yaml, and keeps no copy of them."""

from typing import Any

from peewee import Database


def up(migrator: Any, db: Database) -> None:
    migrator.migrate(migrator.drop_column("alert", "filters"))
