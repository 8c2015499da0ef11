"""Which of a source's listings have their page fetched next.

Pages that failed last time go to the back, with a share of their own. So some that always fail
cannot use up every run, and one that failed once is not starved by the others.
"""

import math
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from peewee import Case, fn

from listings.rules.lifecycle import STRIKE_GAP
from listings.store.models import Listing, Sighting

_SHARE_FOR_FAILED = 0.25


def for_sweep(source: str, read_before: datetime, limit: int) -> list[int]:
    """First those whose card changed, then those never read, then those read longest ago."""
    never_read = Listing.detail_read_at.is_null()
    # A page that said "gone" is verification's business until the listing is seen again.
    not_gone = Listing.detail_gone_at.is_null() | (Listing.detail_gone_at < Listing.last_seen_at)
    query = _active(source).where(
        not_gone, Listing.detail_due | never_read | (Listing.detail_read_at <= read_before)
    )
    urgency = Case(None, [(Listing.detail_due, 0), (never_read, 1)], 2)
    longest_ago = Listing.detail_read_at.asc(nulls="first")
    return _ids(query.order_by(urgency, longest_ago, Listing.id), limit)


def for_verification(source: str, unseen_since: datetime, now: datetime, limit: int) -> list[int]:
    """Longest unseen first, without those that it is too early to strike again."""
    query = _active(source).where(
        Listing.last_seen_at <= unseen_since,
        Listing.last_strike_at.is_null() | (Listing.last_strike_at <= now - STRIKE_GAP),
    )
    return _ids(query.order_by(Listing.last_seen_at, Listing.id), limit)


def cards_unlike_pages(source: str) -> tuple[int, int]:
    """How many listings' cards give another price than their pages, and how many were compared."""
    read = _active(source).where(Listing.detail_read_at.is_null(False))
    return read.where(Listing.card_price_differs).count(), read.count()


def soundest(listing_ids: Sequence[int]) -> int:
    """The first whose page has given no trouble, else the one where that is longest ago."""
    trouble = fn.COALESCE(Listing.detail_failed_at, Listing.detail_gone_at, "")
    query: Any = Listing.select(Listing.id, trouble.coerce(False)).where(
        Listing.id.in_(listing_ids)
    )
    return min(listing_ids, key=dict(query.tuples()).__getitem__)


def _active(source: str) -> Any:
    return (
        Listing.select(Listing.id)
        .join(Sighting)
        .where(Sighting.source == source, Listing.is_active)
    )


def _ids(query: Any, limit: int) -> list[int]:
    if not limit:
        return []
    sound = list(query.where(Listing.detail_failed_at.is_null()).limit(limit).scalars())
    failed = query.where(Listing.detail_failed_at.is_null(False))
    failed = failed.order_by(Listing.detail_failed_at, Listing.id)
    share = min(math.ceil(limit * _SHARE_FOR_FAILED), limit - 1)
    retries = list(failed.limit(limit).scalars())[: max(share, limit - len(sound))]
    return sound[: limit - len(retries)] + retries
