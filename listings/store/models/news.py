"""Changes, and the alerts that tell of them."""

from datetime import datetime
from typing import Any

from peewee import (
    AutoField,
    BigIntegerField,
    BooleanField,
    DoubleField,
    ForeignKeyField,
    IntegerField,
    TextField,
)

from listings.store.columns import JsonField, PackableField, TimeField
from listings.store.models.base import Table
from listings.store.models.events import Event
from listings.store.models.listings import Listing
from listings.store.models.runs import Run


class Change(Table):
    id = AutoField()
    run = ForeignKeyField(Run)
    listing = ForeignKeyField(Listing, null=True)
    listing_id: int | None
    event = ForeignKeyField(Event, null=True, index=False)
    event_id: int | None
    at = TimeField[datetime](index=True)
    source = TextField()
    url = PackableField[str]()
    kind = TextField()
    old = JsonField[Any](null=True)
    new = JsonField[Any](null=True)
    currency = TextField(null=True)
    baseline = BooleanField(default=False)
    similarity = DoubleField(null=True)
    significant = BooleanField(null=True)
    reworded = BooleanField(null=True)

    class Meta:
        indexes = (
            (("kind", "baseline", "id"), False),
            (("source", "kind", "baseline", "id"), False),
        )


Change.add_index(Change.event, name="change_event_id", where=Change.event.is_null(False))


class Alert(Table):
    """A message for one channel. It is kept after it is sent, so that it is never queued twice."""

    id = AutoField()
    # A hash of the channel's address as written, which may hold a secret.
    channel = TextField()
    # The hash of a `RuleSet`, and which of its rules want it.
    rules = TextField(null=True)
    wanted_by = JsonField[list[int] | None](null=True)
    # Since when no enabled rule has had it.
    set_aside_at = TimeField[datetime | None](null=True)
    # While it is pending: hashes of the channel's targets that have had it, and of those to which
    # it is being sent, or was when a process died.
    reached = TextField(default="")
    in_transit = TextField(default="")
    # The service takes other alerts and not this one, which is therefore sent by itself.
    is_refused = BooleanField(default=False)
    # Why it failed last, or was not shown.
    note = TextField(null=True)
    key = TextField()
    state = TextField()
    title = TextField()
    body = TextField()
    rank = JsonField[list[float] | None](null=True)
    # After it, the alert is of no use.
    deadline = TimeField[datetime | None](null=True)
    # For a reminder: what it counts down to.
    moment = TimeField[datetime | None](null=True)
    created_at = TimeField[datetime]()
    sent_at = TimeField[datetime | None](null=True)
    attempts = IntegerField(default=0)
    # What it tells of.
    listing = ForeignKeyField(Listing, null=True, index=False)
    listing_id: int | None
    event_id = IntegerField(null=True)
    change_id = BigIntegerField(null=True)
    # For one that is held: the run that is about to read the listing's own page.
    run = ForeignKeyField(Run, null=True, index=False)

    class Meta:
        indexes = ((("channel", "key"), True), (("state", "channel"), False))


class RuleSet(Table):
    """The rules of one version of sources.yaml, as far as they are needed to recognise each."""

    hash = TextField(primary_key=True)
    rules = TextField()
