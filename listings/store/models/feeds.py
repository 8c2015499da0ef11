"""What is stored, and has yet to reach a crawl's feed."""

from peewee import AutoField, BooleanField, IntegerField, TextField

from listings.store.models.base import Table


class FeedBacklog(Table):
    """One change of a listing or an event, or without a `kind` another reason to write its row."""

    id = AutoField()
    source = TextField()
    listing_id = IntegerField(null=True)
    event_id = IntegerField(null=True)
    kind = TextField(null=True)
    # The number of the lock that its crawl holds while it lives.
    writer = IntegerField(null=True)
    # False where its crawl had only item pipelines, which must not take what a feed is owed.
    is_for_feed = BooleanField()
