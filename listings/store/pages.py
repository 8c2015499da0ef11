"""Stored page hashes and validators, and which listings each result page showed."""

from collections.abc import Collection, Sequence
from dataclasses import asdict, fields
from typing import Any

from peewee import chunked

from listings.items import Snapshot
from listings.rules.paging import Entry
from listings.store.models import PageEntry, PageState, SourceState, database

_SNAPSHOT = [field.name for field in fields(Snapshot)]
_FORGOTTEN = dict.fromkeys(("body_hash", "quick_hash", "hash", "etag", "last_modified"))


def results_key(source: str, number: int) -> str:
    return f"results {number} {source}"


def detail_key(listing_id: int) -> str:
    return f"listing {listing_id}"


def event_page_key(page_id: int) -> str:
    return f"event page {page_id}"


def find(key: str) -> PageState | None:
    return PageState.get_or_none(PageState.key == key)


def snapshot(key: str) -> Snapshot | None:
    # Asked for every request, and building a query costs ten times as much as running it.
    query = f"SELECT {', '.join(_SNAPSHOT)} FROM page_state WHERE key = {database.param}"
    row = database.execute_sql(query, (key,)).fetchone()
    return Snapshot(**dict(zip(_SNAPSHOT, row, strict=True))) if row else None


def save(key: str, snapshot: Snapshot, **paging: Any) -> None:
    values = asdict(snapshot) | paging
    PageState.insert(key=key, **values).on_conflict(
        conflict_target=[PageState.key], update=values
    ).execute()


def forget(key: str) -> None:
    """Make the page due for a full read."""
    PageState.update(_FORGOTTEN).where(PageState.key == key).execute()


def forget_pages_of(listing_ids: Collection[int]) -> None:
    """After a change or a strike, or else a return to the old state would be skipped."""
    for ids in chunked(listing_ids, 500):
        showing = PageEntry.select(PageEntry.page).where(PageEntry.listing.in_(ids))
        own = PageState.key.in_([detail_key(listing_id) for listing_id in ids])
        PageState.update(_FORGOTTEN).where(own | PageState.id.in_(showing)).execute()


def entries(key: str) -> list[Entry]:
    rows = (
        PageEntry.select(PageEntry.listing, PageEntry.promoted)
        .join(PageState)
        .where(PageState.key == key)
        .order_by(PageEntry.position)
    )
    return [Entry(row.listing_id, row.promoted) for row in rows]


def save_entries(key: str, shown: Sequence[Entry]) -> None:
    page = PageState.get(PageState.key == key)
    PageEntry.delete().where(PageEntry.page == page).execute()
    rows = [
        {"page": page.id, "listing": e.listing_id, "position": position, "promoted": e.promoted}
        for position, e in enumerate(shown)
    ]
    for batch in chunked(rows, 500):
        PageEntry.insert_many(batch).execute()


def entries_in_order(scope: str) -> list[int]:
    """The listings that the pages last showed, without paid cards."""
    query = PageEntry.select(PageEntry.listing).join(PageState)
    query = query.where(PageState.source == scope, ~PageEntry.promoted)
    return list(dict.fromkeys(query.order_by(PageState.number, PageEntry.position).scalars()))


def count_results(source: str) -> int:
    """The result pages of the source and of its slices."""
    slices = SourceState.select(SourceState.source).where(SourceState.owner == source)
    return sum(
        PageState.select().where(whose).count()
        for whose in (PageState.source == source, PageState.source.in_(slices))
    )


def count_shown(scopes: Collection[str]) -> int:
    """The cards on the pages of these searches or slices, without paid ones."""
    cards = PageEntry.select().join(PageState).where(~PageEntry.promoted)
    return sum(cards.where(PageState.source.in_(batch)).count() for batch in chunked(scopes, 500))


def forget_results_after(source: str, number: int) -> None:
    PageState.delete().where(PageState.source == source, PageState.number > number).execute()


def result_urls(source: str) -> dict[int, str]:
    """The address at which each of the source's result pages was last found."""
    states = PageState.select(PageState.number, PageState.requested_url, PageState.next_url)
    rows: list[Any] = list(states.where(PageState.source == source))
    linked = {row.number + 1: row.next_url for row in rows if row.next_url}
    return linked | {row.number: row.requested_url for row in rows}
