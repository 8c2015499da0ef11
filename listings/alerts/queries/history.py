"""The stored changes that alerts tell of."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import replace
from datetime import datetime
from decimal import Decimal
from typing import Any

from listings.fields import ADVERT, EVENT
from listings.items import Finding
from listings.store import changes, statements
from listings.store.columns import parse_moment
from listings.store.models import Change, Event, Listing
from listings.urls import site_of, url_key

_FIELDS = ADVERT | EVENT


def of_listings(listing_ids: Collection[int]) -> dict[int, list[Change]]:
    """Oldest first."""
    found = defaultdict(list)
    query = f"{statements.select_all(Change)} WHERE listing_id IN ({{}}) ORDER BY id"
    for row in statements.run_for(listing_ids, query):
        change = statements.load(Change, row)
        found[change.listing_id or 0].append(change)
    return found


def latest_ids(listing_ids: Collection[int]) -> dict[int, int]:
    query = "SELECT listing_id, max(id) FROM change WHERE listing_id IN ({}) GROUP BY listing_id"
    return dict(statements.run_for(listing_ids, query))


def of_event(event_id: int) -> list[Change]:
    return list(Change.select().where(Change.event == event_id).order_by(Change.id))


def get(change_id: int | None) -> Change | None:
    found: Change | None = Change.get_or_none(Change.id == change_id) if change_id else None
    return found


def event(event_id: int) -> Event | None:
    found: Event | None = Event.get_or_none(Event.id == event_id)
    return found


def since(moment: datetime) -> list[Change]:
    return list(Change.select().where(Change.at >= moment, ~Change.baseline).order_by(Change.id))


def finding_of(change: Change) -> Finding:
    """As it was found, with amounts and dates in place of their JSON forms."""
    finding = changes.finding(change)
    return replace(finding, old=_restored(finding.old), new=_restored(finding.new))


def _restored(value: Any, name: str = "price") -> Any:
    if isinstance(value, Mapping):
        return {field: _restored(item, field) for field, item in value.items()}
    kind = _FIELDS[name].kind if name in _FIELDS and value is not None else None
    if kind is Decimal:
        return Decimal(str(value))
    return parse_moment(value) if kind is datetime else value


def listings_at(url: str, parts: Collection[str]) -> list[Listing]:
    """By its address or, since a slug changes with the title, by an id among its parts."""
    same_id = Listing.external_id.in_(list(parts)) & (Listing.site == site_of(url))
    for condition in (Listing.url_key == url_key(url), same_id):
        if rows := list(Listing.select().where(condition).order_by(Listing.id)):
            return rows
    return []


def events_at(url: str) -> list[Event]:
    key = url_key(url)
    return [
        row
        for row in Event.select().order_by(Event.id)
        if key in (url_key(row.source_url), row.action_url and url_key(row.action_url))
    ]


def last_run_id(source: str) -> int | None:
    (found,) = statements.run("SELECT max(id) FROM run WHERE source = ?", source).fetchone()
    return int(found) if found else None
