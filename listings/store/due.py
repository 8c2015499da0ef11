"""Which of a source's listings have their page fetched next.

In each queue, a listing whose page failed last time goes to the back, so that a few pages that
always fail cannot use up every run.
"""

from datetime import datetime
from typing import Any

from peewee import Case

from listings.rules.lifecycle import STRIKE_GAP
from listings.store.models import Listing, Sighting

_FAILED_LAST = Listing.detail_failed_at.asc(nulls="first")


def for_sweep(source: str, read_before: datetime, limit: int) -> list[int]:
    """First those whose card changed, then those never read, then those read longest ago."""
    never_read = Listing.detail_read_at.is_null()
    # A page that said "gone" is verification's business until the listing is seen again.
    not_gone = Listing.detail_gone_at.is_null() | (Listing.detail_gone_at < Listing.last_seen_at)
    query = _active(source).where(
        not_gone, Listing.detail_due | never_read | (Listing.detail_read_at <= read_before)
    )
    urgency = Case(None, [(Listing.detail_due, 0), (never_read, 1)], 2)
    return _ids(query.order_by(_FAILED_LAST, urgency, Listing.detail_read_at, Listing.id), limit)


def for_verification(source: str, unseen_since: datetime, now: datetime, limit: int) -> list[int]:
    """Longest unseen first, without those that it is too early to strike again."""
    query = _active(source).where(
        Listing.last_seen_at <= unseen_since,
        Listing.last_strike_at.is_null() | (Listing.last_strike_at <= now - STRIKE_GAP),
    )
    return _ids(query.order_by(_FAILED_LAST, Listing.last_seen_at, Listing.id), limit)


def _active(source: str) -> Any:
    return (
        Listing.select(Listing.id)
        .join(Sighting)
        .where(Sighting.source == source, Listing.is_active)
    )


def _ids(query: Any, limit: int) -> list[int]:
    return list(query.limit(limit).scalars()) if limit else []
