"""Runs, listings and their history. The tables are frozen copies: never edit them."""

from typing import Any

from peewee import (
    BooleanField,
    Database,
    DoubleField,
    ForeignKeyField,
    IntegerField,
    Model,
    PostgresqlDatabase,
    TextField,
)


class Run(Model):
    run_type = TextField()
    source = TextField()
    site = TextField()
    status = TextField()
    message = TextField(null=True)
    started_at = TextField()
    finished_at = TextField(null=True)
    requests = IntegerField(default=0)
    processed_pages = IntegerField(default=0)
    unchanged_pages = IntegerField(default=0)
    new_listings = IntegerField(default=0)
    updated_listings = IntegerField(default=0)
    last_page_scraped = IntegerField(null=True)
    listings_checked = IntegerField(default=0)
    listings_marked_inactive = IntegerField(default=0)

    class Meta:
        table_name = "run"
        indexes = ((("source", "run_type"), False), (("status", "site"), False))


class Listing(Model):
    site = TextField()
    external_id = TextField(null=True)
    url = TextField()
    url_key = TextField(index=True)
    title = TextField(null=True)
    price = TextField(null=True)
    currency = TextField(null=True)
    sqm_total = DoubleField(null=True)
    rooms_count = DoubleField(null=True)
    floor_number = IntegerField(null=True)
    description = TextField(null=True)
    address = TextField(null=True)
    image_urls = TextField()
    deal = TextField(null=True)
    property_type = TextField(null=True)
    bedrooms = IntegerField(null=True)
    district = TextField(null=True)
    postcode = TextField(null=True)
    latitude = DoubleField(null=True)
    longitude = DoubleField(null=True)
    seller_type = TextField(null=True)
    published_at = TextField(null=True)
    modified_at = TextField(null=True)
    reserved = BooleanField(null=True)
    vat_included = BooleanField(null=True)
    attributes = TextField()
    content_hash = TextField(index=True)
    first_seen_at = TextField()
    last_seen_at = TextField()
    last_change_at = TextField(null=True)
    change_count = IntegerField(default=0)
    consecutive_unchanged = IntegerField(default=0)
    is_active = BooleanField(default=True)
    strikes = IntegerField(default=0)
    last_strike_at = TextField(null=True)
    last_price = TextField(null=True)
    last_currency = TextField(null=True)
    price_reader = TextField(null=True)
    detail_reader = TextField(null=True)
    detail_fields = TextField()
    card_price_differs = BooleanField(default=False)
    detail_due = BooleanField(default=False)
    detail_read_at = TextField(null=True)
    detail_failed_at = TextField(null=True)
    detail_gone_at = TextField(null=True)

    class Meta:
        table_name = "listing"
        indexes = ((("site", "external_id"), True),)


class Change(Model):
    run = ForeignKeyField(Run)
    listing = ForeignKeyField(Listing, null=True)
    at = TextField(index=True)
    source = TextField()
    url = TextField()
    kind = TextField()
    old = TextField(null=True)
    new = TextField(null=True)
    currency = TextField(null=True)
    baseline = BooleanField(default=False)
    similarity = DoubleField(null=True)
    significant = BooleanField(null=True)

    class Meta:
        table_name = "change"


class PageState(Model):
    key = TextField(unique=True)
    url = TextField()
    reader = TextField()
    body_hash = TextField(null=True)
    quick_hash = TextField(null=True)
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
        table_name = "page_state"
        indexes = ((("source", "number"), False),)


class PageEntry(Model):
    page = ForeignKeyField(PageState, on_delete="CASCADE")
    listing = ForeignKeyField(Listing)
    position = IntegerField()
    promoted = BooleanField()

    class Meta:
        table_name = "page_entry"


class Price(Model):
    listing = ForeignKeyField(Listing)
    price = TextField()
    currency = TextField(null=True)
    date = TextField()

    class Meta:
        table_name = "price"


class Sighting(Model):
    source = TextField()
    listing = ForeignKeyField(Listing)
    first_seen_at = TextField()
    last_seen_at = TextField()
    card_reader = TextField()
    card_hash = TextField()
    card_fields = TextField()
    card_shows_price = BooleanField()
    card_price = TextField(null=True)
    card_currency = TextField(null=True)

    class Meta:
        table_name = "sighting"
        indexes = ((("source", "listing"), True),)


class SiteState(Model):
    site = TextField()
    reader = TextField()
    learned = TextField()

    class Meta:
        table_name = "site_state"
        indexes = ((("site", "reader"), True),)


class SourceState(Model):
    source = TextField(primary_key=True)
    search = TextField()
    baseline_done = BooleanField(default=False)
    baseline_page = IntegerField(default=0)
    sweep_checkpoint = IntegerField(default=0)

    class Meta:
        table_name = "source_state"


def up(migrator: Any, db: Database) -> None:
    tables = [Run, Listing, Change, PageState, PageEntry, Price, Sighting, SiteState, SourceState]
    db.bind(tables)
    db.create_tables(tables)
    if isinstance(db, PostgresqlDatabase):
        _allow_long_addresses(db)


def _allow_long_addresses(db: Any) -> None:
    """PostgreSQL's B-tree refuses an entry of over 2,704 bytes."""
    db.execute_sql("DROP INDEX listing_url_key")
    db.execute_sql("CREATE INDEX listing_url_key ON listing USING hash (url_key)")
