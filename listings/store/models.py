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
    new_events = IntegerField(default=0)
    updated_events = IntegerField(default=0)
    ended_events = IntegerField(default=0)
    llm_calls = IntegerField(default=0)
    llm_input_tokens = IntegerField(default=0)
    llm_output_tokens = IntegerField(default=0)

    class Meta:
        indexes = (
            (("source", "run_type"), False),
            (("status", "site"), False),
            (("run_type", "started_at"), False),
            (("run_type", "source", "started_at"), False),
        )


class SourceState(Table):
    source = TextField(primary_key=True)
    # The search that the progress below refers to.
    search = TextField()
    baseline_done = BooleanField(default=False)
    baseline_page = IntegerField(default=0)
    sweep_checkpoint = IntegerField(default=0)
    # When an event source's list was last followed to its end.
    walked_at = TimeField[datetime | None](null=True)
    is_summarised = BooleanField(default=False)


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


class EventPage(Table):
    """A page that an event list links to. Its hash is in `PageState`."""

    id = AutoField()
    url = TextField()
    url_key = TextField(unique=True)
    title = TextField(null=True)
    checked_at = TimeField[datetime | None](null=True)
    last_seen_at = TimeField[datetime]()
    last_event_at = TimeField[datetime | None](null=True)
    watch_until = TimeField[datetime]()
    # It has yet to be extracted, or something says that it changed.
    is_due = BooleanField(default=True)
    # Who last extracted it, and from which text.
    extractor = TextField(null=True)
    text_hash = TextField(null=True)
    said_gone = BooleanField(default=False)
    strikes = IntegerField(default=0)
    last_strike_at = TimeField[datetime | None](null=True)
    is_gone = BooleanField(default=False)


class PageLink(Table):
    """An event page in one source's list, whether or not its keywords want it."""

    id = AutoField()
    source = TextField()
    page = ForeignKeyField(EventPage)
    page_id: int
    card_text = TextField()
    is_wanted = BooleanField()
    # The card does not name the event, so the page's title has to be seen.
    needs_title = BooleanField()
    baseline = BooleanField()

    class Meta:
        indexes = ((("source", "page"), True),)


class Event(Table):
    id = AutoField()
    uid = TextField()
    signature = TextField(index=True)
    artist = TextField(null=True)
    event_type = TextField()
    title = TextField()
    date = MomentField[Moment | None](null=True)
    end_date = MomentField[Moment | None](null=True)
    venue = TextField(null=True)
    action_required = BooleanField()
    action_deadline = MomentField[Moment | None](null=True)
    action_description = TextField(null=True)
    action_url = TextField(null=True)
    closed = BooleanField()
    performance_ids = JsonField[list[int]]()
    timezone = TextField()
    source_url = TextField()
    extracted_at = TimeField[datetime]()
    updated_at = TimeField[datetime]()
    revision = IntegerField(default=0)
    ends_at = TimeField[datetime]()
    ended = BooleanField()

    class Meta:
        indexes = ((("ended", "ends_at"), False),)


class Mention(Table):
    """An event on one page, in that page's words, so that two pages do not undo each other."""

    id = AutoField()
    page = ForeignKeyField(EventPage)
    page_id: int
    event = ForeignKeyField(Event)
    event_id: int
    announcement = JsonField[dict[str, Any]]()
    is_current = BooleanField()

    class Meta:
        indexes = ((("page", "event"), True),)


class Change(Table):
    id = AutoField()
    run = ForeignKeyField(Run)
    listing = ForeignKeyField(Listing, null=True)
    listing_id: int | None
    event = ForeignKeyField(Event, null=True)
    event_id: int | None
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

    class Meta:
        indexes = (
            (("kind", "baseline", "id"), False),
            (("source", "kind", "baseline", "id"), False),
        )


class PageState(Table):
    """An `items.Snapshot`. Those of result pages also have what paging needs to go on."""

    id = AutoField()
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
        indexes = ((("source", "number"), False),)


class PageEntry(Table):
    id = AutoField()
    page = ForeignKeyField(PageState, on_delete="CASCADE")
    listing = ForeignKeyField(Listing)
    listing_id: int
    position = IntegerField()
    promoted = BooleanField()


class SourceHealth(Table):
    """Which jobs count as broken, so that breaking and recovering are each told once."""

    source = TextField(primary_key=True)
    broken_jobs = JsonField[list[str]]()


class Alert(Table):
    """A message for one channel. It is kept after it is sent, so that it is never queued twice."""

    id = AutoField()
    # A hash of the channel's address as written, which may hold a secret.
    channel = TextField()
    # Where that address stood in sources.yaml.
    position = TextField()
    key = TextField()
    state = TextField()
    title = TextField()
    body = TextField()
    # For a reminder: what it counts down to.
    moment = TimeField[datetime | None](null=True)
    created_at = TimeField[datetime]()
    sent_at = TimeField[datetime | None](null=True)
    attempts = IntegerField(default=0)
    # While it is held for a listing's own page: the filters, one of which has yet to be passed.
    filters = JsonField[list[dict[str, Any]] | None](null=True)
    listing = ForeignKeyField(Listing, null=True, index=False)
    run = ForeignKeyField(Run, null=True, index=False)

    class Meta:
        indexes = ((("channel", "key"), True), (("state", "channel"), False))
