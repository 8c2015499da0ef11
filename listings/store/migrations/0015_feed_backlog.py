"""What is stored, and has yet to reach a crawl's feed."""

from typing import Any

from peewee import AutoField, BooleanField, Database, IntegerField, Model, TextField


def up(migrator: Any, db: Database) -> None:
    class FeedBacklog(Model):
        id = AutoField()
        source = TextField()
        listing_id = IntegerField(null=True)
        event_id = IntegerField(null=True)
        kind = TextField(null=True)
        writer = IntegerField(null=True)
        is_for_feed = BooleanField()

        class Meta:
            database = db
            legacy_table_names = False

    db.create_tables([FeedBacklog])
