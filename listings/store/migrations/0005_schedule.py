"""What decides when a job is due. The tables are frozen copies: never edit them."""

from typing import Any

from peewee import SQL, BooleanField, Database, Model, TextField


class Pause(Model):
    site = TextField(primary_key=True)
    until = TextField()


def up(migrator: Any, db: Database) -> None:
    db.bind([Pause])
    db.create_tables([Pause])
    flag = BooleanField(constraints=[SQL("DEFAULT FALSE")])
    migrator.migrate(
        migrator.add_column("run", "scrapyd_job_id", TextField(null=True)),
        migrator.add_column("run", "definition", TextField(null=True)),
        migrator.add_column("run", "was_interrupted", flag, allow_not_null=True),
        migrator.add_index("run", ("source", "run_type", "id")),
    )
