"""The tables. A change here needs a file in `migrations/`."""

from datetime import datetime
from decimal import Decimal
from typing import Any

from peewee import (
    AutoField,
    BooleanField,
    DatabaseProxy,
    DoubleField,
    ForeignKeyField,
    IntegerField,
    Model,
    TextField,
)

from listings.items import Moment
from listings.store.fields import AmountField, JsonField, MomentField, TimeField

database = DatabaseProxy()


class Table(Model):
    class Meta:
        database = database
        legacy_table_names = False
        only_save_dirty = True


class Run(Table):
    id = AutoField()
    run_type = TextField()
    source = TextField()
    site = TextField()
    status = TextField()
    message = TextField(null=True)
    started_at = TimeField[datetime]()
    finished_at = TimeField[datetime | None](null=True)
    requests = IntegerField(default=0)
    processed_pages = IntegerField(default=0)
    unchanged_pages = IntegerField(default=0)
    new_listings = IntegerField(default=0)
    updated_listings = IntegerField(default=0)
    last_page_scraped = IntegerField(null=True)
    listings_checked = IntegerField(default=0)
    listings_marked_inactive = IntegerField(default=0)

    class Meta:
        indexes = ((("source", "run_type"), False), (("status", "site"), False))


class SourceState(Table):
    source = TextField(primary_key=True)
    # The search that the progress below refers to.
    search = TextField()
    baseline_done = BooleanField(default=False)
    baseline_page = IntegerField(default=0)
    sweep_checkpoint = IntegerField(default=0)


class SiteState(Table):
    id = AutoField()
    site = TextField()
    reader = TextField()
    learned = JsonField[dict[str, Any]]()

    class Meta:
        indexes = ((("site", "reader"), True),)


class Listing(Table):
    id = AutoField()
    site = TextField()
    external_id = TextField(null=True)
    url = TextField()
    url_key = TextField(index=True)

    title = TextField(null=True)
    price = AmountField[Decimal | None](null=True)
    currency = TextField(null=True)
    sqm_total = DoubleField(null=True)
    rooms_count = DoubleField(null=True)
    floor_number = IntegerField(null=True)
    description = TextField(null=True)
    address = TextField(null=True)
    image_urls = JsonField[list[str]]()
    deal = TextField(null=True)
    property_type = TextField(null=True)
    bedrooms = IntegerField(null=True)
    district = TextField(null=True)
    postcode = TextField(null=True)
    latitude = DoubleField(null=True)
    longitude = DoubleField(null=True)
    seller_type = TextField(null=True)
    published_at = MomentField[Moment | None](null=True)
    modified_at = MomentField[Moment | None](null=True)
    reserved = BooleanField(null=True)
    vat_included = BooleanField(null=True)
    attributes = JsonField[dict[str, Any]]()

    content_hash = TextField(index=True)
    first_seen_at = TimeField[datetime]()
    last_seen_at = TimeField[datetime]()
    last_change_at = TimeField[datetime | None](null=True)
    change_count = IntegerField(default=0)
    consecutive_unchanged = IntegerField(default=0)
    is_active = BooleanField(default=True)
    strikes = IntegerField(default=0)
    last_strike_at = TimeField[datetime | None](null=True)

    # The state of `rules.change.Known`.
    last_price = AmountField[Decimal | None](null=True)
    last_currency = TextField(null=True)
    price_reader = TextField(null=True)
    detail_reader = TextField(null=True)
    detail_fields = JsonField[list[str]]()
    card_price_differs = BooleanField(default=False)
    detail_due = BooleanField(default=False)

    detail_read_at = TimeField[datetime | None](null=True)
    detail_failed_at = TimeField[datetime | None](null=True)
    detail_gone_at = TimeField[datetime | None](null=True)

    class Meta:
        indexes = ((("site", "external_id"), True),)


class Price(Table):
    id = AutoField()
    listing = ForeignKeyField(Listing)
    listing_id: int
    price = AmountField[Decimal]()
    currency = TextField(null=True)
    date = TimeField[datetime]()


class Sighting(Table):
    """A listing in one source's results, with what is remembered of its card there."""

    id = AutoField()
    source = TextField()
    listing = ForeignKeyField(Listing)
    listing_id: int
    first_seen_at = TimeField[datetime]()
    last_seen_at = TimeField[datetime]()
    card_reader = TextField()
    card_hash = TextField()
    card_fields = JsonField[list[str]]()
    card_shows_price = BooleanField()
    card_price = AmountField[Decimal | None](null=True)
    card_currency = TextField(null=True)

    class Meta:
        indexes = ((("source", "listing"), True),)


class Change(Table):
    id = AutoField()
    run = ForeignKeyField(Run)
    listing = ForeignKeyField(Listing, null=True)
    listing_id: int | None
    at = TimeField[datetime](index=True)
    source = TextField()
    url = TextField()
    kind = TextField()
    old = JsonField[Any](null=True)
    new = JsonField[Any](null=True)
    currency = TextField(null=True)
    baseline = BooleanField(default=False)
    similarity = DoubleField(null=True)
    significant = BooleanField(null=True)


class PageState(Table):
    """An `items.Snapshot`. Those of result pages also have what paging needs to go on."""

    id = AutoField()
    key = TextField(unique=True)
    url = TextField()
    reader = TextField()
    body_hash = TextField(null=True)
    hash = TextField(null=True)
    etag = TextField(null=True)
    last_modified = TextField(null=True)

    source = TextField(null=True)
    number = IntegerField(null=True)
    requested_url = TextField(null=True)
    next_url = TextField(null=True)
    total = IntegerField(null=True)
    capped = BooleanField(default=False)

    class Meta:
        indexes = ((("source", "number"), False),)


class PageEntry(Table):
    id = AutoField()
    page = ForeignKeyField(PageState, on_delete="CASCADE")
    listing = ForeignKeyField(Listing)
    listing_id: int
    position = IntegerField()
    promoted = BooleanField()
