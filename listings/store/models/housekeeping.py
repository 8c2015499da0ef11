"""What keeps the database small."""

from typing import Any

from peewee import BigIntegerField, IntegerField, TextField

from listings.store.columns import JsonField
from listings.store.models.base import Table


class Gaps(Table):
    """In one row: the bytes that rows have shrunk by, which only rewriting the file gives back."""

    id = IntegerField(primary_key=True)
    size = BigIntegerField()


class PastAlerts(Table):
    """What `store.past_alerts` keeps of a listing's."""

    listing_id = IntegerField(primary_key=True)
    alerts = JsonField[list[list[Any]]]()


class TextSample(Table):
    """What `store.packing` needs to read a site's packed values. It is never changed."""

    id = BigIntegerField(primary_key=True)
    site = TextField()
    text = TextField()
