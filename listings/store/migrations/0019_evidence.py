"""What tells news from an old advert, an edited search, a stale copy or a passing fault."""

from typing import Any

from peewee import SQL, BooleanField, Database, IntegerField, TextField

_TEXTS = {
    "source_state": ("watched_since", "former_url"),
    "event_page": ("replaced_versions", "returned_version"),
}
_WITH_DEFAULTS = (
    ("source_state", "unseen", IntegerField, "0"),
    ("source_state", "unfinished_check_page", IntegerField, "0"),
    ("sighting", "is_excluded", BooleanField, "FALSE"),
    ("listing", "is_removal_unconfirmed", BooleanField, "FALSE"),
)
_WATCHED_SINCE = """
    UPDATE source_state
    SET watched_since = (SELECT min(started_at) FROM run WHERE run.source = source_state.source)
"""
_END_AT_THE_LAST_SIGHTING = """
    UPDATE market_entry
    SET gone_at = (
        SELECT coalesce(left_search_at, last_seen_at) FROM listing WHERE id = listing_id
    )
    WHERE gone_at IS NOT NULL
"""


def up(migrator: Any, db: Database) -> None:
    for table, names in _TEXTS.items():
        migrator.migrate(*(migrator.add_column(table, n, TextField(null=True)) for n in names))
    for table, name, kind, default in _WITH_DEFAULTS:
        column = kind(constraints=[SQL(f"DEFAULT {default}")])
        migrator.migrate(migrator.add_column(table, name, column, allow_not_null=True))
    execute: Any = db.execute_sql
    execute(_WATCHED_SINCE)
    execute(_END_AT_THE_LAST_SIGHTING)
