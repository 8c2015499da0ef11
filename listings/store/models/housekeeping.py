"""What keeps the database small."""

from datetime import datetime
from typing import Any

from peewee import AutoField, BigIntegerField, IntegerField, TextField

from listings.store.columns import JsonField, TimeField
from listings.store.models.base import Table


class Housekeeping(Table):
    """Its one row says how far `store.housekeeping` has got."""

    id = AutoField()
    done_at = TimeField[datetime]()
    last_change_id = BigIntegerField(default=0)
    # Since the file was last rewritten. Rows that shrink leave gaps, which new rows do not fill.
    saved_bytes = BigIntegerField(default=0)


class PastAlerts(Table):
    """What `store.past_alerts` keeps of a listing's."""

    listing_id = IntegerField(primary_key=True)
    alerts = JsonField[list[list[Any]]]()


class TextSample(Table):
    """What `store.packing` needs to read a site's packed values. It is never changed."""

    id = BigIntegerField(primary_key=True)
    site = TextField()
    text = TextField()
