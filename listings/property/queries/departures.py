"""Listings that no search shows any more, though no page says that they are gone."""

from datetime import datetime
from typing import Any

from peewee import fn

from listings.property.queries import progress
from listings.store import known_sources, runs
from listings.store.models import Listing, Sighting


def find(source: str, unseen_since: datetime, read_since: datetime) -> dict[int, datetime]:
    """Among those whose page was just read: when a search last showed each."""
    if (own := _missed_since(source, unseen_since)) is None:
        return {}
    is_alive = Listing.detail_gone_at.is_null() & (Listing.detail_read_at >= read_since)
    missed: Any = (
        Sighting.select(Sighting.listing)
        .join(Listing)
        .where(
            Sighting.source == source, ~Sighting.is_dormant, Sighting.last_seen_at < own, is_alive
        )
        .where(Listing.is_active, Listing.left_search_at.is_null(), ~Sighting.is_excluded)
    )
    if progress.slices(source):
        # It is in no price band.
        missed = missed.where(Listing.price.is_null(False))
    everywhere = Sighting.select().where(Sighting.listing.in_(missed), _still_counts(Sighting))
    shown: Any = everywhere.select(Sighting.listing, fn.MAX(Sighting.last_seen_at))
    found: dict[int, datetime] = dict(shown.group_by(Sighting.listing).tuples())
    for other in list(everywhere.select(Sighting.source).distinct().scalars()) if found else ():
        still_shown = everywhere.select(Sighting.listing).where(Sighting.source == other)
        if since := _missed_since(other, unseen_since):
            still_shown = still_shown.where(Sighting.last_seen_at >= since)
        for listing_id in still_shown.scalars():
            found.pop(listing_id, None)
    return found


def excluded(source: str, *, everywhere: bool = False) -> list[int]:
    """Those on offer that it has not shown since its search was edited, or that no source has."""
    query: Any = Sighting.select(Sighting.listing).join(Listing)
    query = query.where(Sighting.source == source, Sighting.is_excluded)
    query = query.where(Listing.is_active, Listing.left_search_at.is_null())
    if everywhere:
        other: Any = Sighting.alias()
        shown = other.select().where(other.listing == Listing.id, _still_counts(other))
        query = query.where(~fn.EXISTS(shown))
    return list(query.scalars())


def is_missed(source: str, row: Listing, unseen_since: datetime) -> bool:
    """Whether the search was read whole without it, while nothing else showed it."""
    since = _missed_since(source, unseen_since)
    return since is not None and row.last_seen_at < since


def last_whole_pass(source: str, *, passes: int = 1) -> datetime | None:
    """When the last so many passes through all its results began. None if there are none."""
    state = progress.peek(source)
    if not (state and state.baseline_done and state.last_pass_at):
        return None
    since = state.last_pass_at
    if passes > 1:
        if state.previous_pass_at is None:
            return None
        since = min(since, state.previous_pass_at)
    is_cut_off = not all(part.shows_all for part in (state, *progress.slices(source)))
    return None if is_cut_off or _may_have_skipped_a_slice(source, since) else since


def _missed_since(source: str, unseen_since: datetime) -> datetime | None:
    """What the search has not shown since then, it no longer has. None where that is unknown.

    It takes two passes through all its results, since an advert may slip between the pages of one.
    """
    since = last_whole_pass(source, passes=2)
    if since is None or since <= unseen_since:
        return since
    return None if _may_have_skipped_a_slice(source, unseen_since) else unseen_since


def _may_have_skipped_a_slice(source: str, since: datetime) -> bool:
    """A pass goes on past a slice that fails."""
    return bool(progress.slices(source)) and runs.any_failed_since(source, since)


def _still_counts(sighting: Any) -> Any:
    return ~sighting.is_excluded & sighting.source.not_in(known_sources.unwatched())
