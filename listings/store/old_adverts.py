"""Making the rows of adverts that are off the market smaller. Their history stays whole."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from datetime import datetime
from typing import Any

from listings.store import packing, pages, past_alerts, statements
from listings.store.database import is_postgres
from listings.store.models import Sighting, TextSample, database

# By table: the column that names the listing, and those that are packed. Their fields unpack them.
_PACKED = {
    "listing": (
        "id",
        ("url", "title", "address", "description", "image_urls", "attributes", "detail_fields"),
    ),
    "sighting": ("listing_id", ("card_fields",)),
    "change": ("listing_id", ("url", "old", "new")),
    "past_alerts": ("listing_id", ("alerts",)),
}
# Queries look for it in these columns' text, since a sold advert may stay in the results.
_SOLD = 'sold"'
_ADVERTS_IN_A_SAMPLE = 100
_OLD = """
    SELECT listing_id, site, is_active, left_search_at
    FROM sighting JOIN listing ON listing.id = listing_id
    WHERE source = ? AND NOT is_dormant AND sighting.last_seen_at < ?
        AND (is_excluded OR NOT (is_active OR is_removal_unconfirmed))
"""


def of(source: str, unseen_since: datetime) -> list[int]:
    """Those that are not yet dormant."""
    found = statements.run(_OLD, source, Sighting.last_seen_at.db_value(unseen_since))
    return [listing_id for listing_id, *_ in found.fetchall()]


def put_to_rest(source: str, unseen_since: datetime, listing_ids: Collection[int]) -> int:
    """Those that are still old. Returns about how many bytes their rows lost."""
    own = "WHERE source = ? AND listing_id IN ({})"
    since = Sighting.last_seen_at.db_value(unseen_since)
    found = statements.run_for(listing_ids, f"{_OLD} AND listing_id IN ({{}})", source, since)
    statements.run_for(
        [i for i, *_ in found], f"UPDATE sighting SET is_dormant = TRUE {own}", source
    )
    # If one returns, its card and its page are read in full.
    removed = [i for i, _, is_active, _ in found if not is_active]
    statements.run_for(removed, f"UPDATE sighting SET card_hash = '' {own}", source)
    # Another source may still show one that this has excluded.
    by_site = defaultdict(list)
    for listing_id, site, is_active, left_search_at in found:
        if left_search_at or not is_active:
            by_site[site].append(listing_id)
    return sum(_compact(site, ids) for site, ids in by_site.items())


def drop_unused_samples() -> None:
    """After adverts were deleted, since a sample quotes some."""
    for sample in list(TextSample.select(TextSample.id)):
        start = packing.start_of_values(sample.id)
        uses = (
            f"SELECT 1 FROM {table} WHERE substr({column}, 1, ?) = ? LIMIT 1"
            for table, (_, columns) in _PACKED.items()
            for column in columns
        )
        if is_postgres() or not any(statements.run(q, len(start), start).fetchall() for q in uses):
            sample.delete_instance()


def _compact(site: str, listing_ids: Sequence[int]) -> int:
    keys = [*map(pages.detail_key, listing_ids)]
    statements.run_for(keys, "DELETE FROM page_state WHERE key IN ({})")
    past_alerts.put_away(listing_ids)
    return 0 if is_postgres() else _pack(listing_ids, _sample_of(site, listing_ids))


def _pack(listing_ids: Collection[int], sample: str) -> int:
    packer, saved = packing.Packer(sample), 0
    for table, column, row_id, value in _values(listing_ids):
        if isinstance(value, str) and _SOLD not in value:
            packed = packer.pack(value)
            if (less := len(value.encode()) - len(packed)) > 0:
                statements.run(f"UPDATE {table} SET {column} = ? WHERE rowid = ?", packed, row_id)
                saved += less
    return saved


def _sample_of(site: str, gone: Sequence[int]) -> str:
    """It is taken once: from some adverts that are gone, and from the newest."""
    if stored := TextSample.get_or_none(TextSample.site == site):
        return str(stored.text)
    query = "SELECT id FROM listing WHERE site = ? AND description IS NOT NULL ORDER BY id DESC"
    newest = statements.ids_from(f"{query} LIMIT ?", (site, _ADVERTS_IN_A_SAMPLE))
    texts = (
        packing.unpack(value, database) or ""
        for listing_id in (*gone[: _ADVERTS_IN_A_SAMPLE // 10], *newest)
        for *_, value in _values([listing_id])
    )
    joined = "".join([site, *dict.fromkeys(texts)])
    sample = joined.encode()[: packing.SAMPLE_BYTES].decode(errors="ignore")
    TextSample.create(id=packing.id_of(sample), site=site, text=sample)
    return sample


def _values(listing_ids: Collection[int]) -> Iterator[tuple[str, str, int, Any]]:
    """Each value that may be packed, after its table, its column and its row."""
    for table, (key, columns) in _PACKED.items():
        query = f"SELECT rowid, {', '.join(columns)} FROM {table} WHERE {key} IN ({{}})"
        for row_id, *values in statements.run_for(listing_ids, query):
            for column, value in zip(columns, values, strict=True):
                yield table, column, row_id, value
