"""Listings that only paused or removed sources show, which are neither on offer nor removed."""

from datetime import datetime
from typing import Any

from peewee import chunked, fn

from listings.items import LONG_AGO
from listings.property.queries import listings
from listings.store import known_sources
from listings.store.models import Listing, Sighting


def refresh(listing_ids: Any, now: datetime) -> None:
    """For a query's or a list's listings, after the sources that show them have changed."""
    shown = Sighting.select(Sighting.id).where(Sighting.listing == Listing.id)
    is_off = Sighting.source.in_(known_sources.unwatched())
    is_watched = fn.EXISTS(shown.where(~is_off, ~Sighting.is_excluded)) | ~fn.EXISTS(
        shown.where(is_off)
    )
    chosen = Listing.select(Listing.id).where(Listing.id.in_(listing_ids))
    for since, is_outdated in (
        (None, is_watched & Listing.unwatched_since.is_null(False)),
        (now, ~is_watched & Listing.unwatched_since.is_null()),
    ):
        # Summaries are not concerned with those that are gone, which may be a great many.
        gone = chosen.where(is_outdated, ~Listing.is_active)
        Listing.update(unwatched_since=since).where(Listing.id.in_(gone)).execute()
        for batch in chunked(list(chosen.where(is_outdated).scalars()), 500):
            for row in listings.get_all(batch):
                listings.update(row, unwatched_since=since)


def shown_by(source: str) -> Any:
    return Sighting.select(Sighting.listing).where(Sighting.source == source)


def unwatched() -> Any:
    """A query for the ids of those that were on offer when last seen."""
    # The concatenation keeps the database off that column's index, where nearly all are NULL.
    is_in_search = Listing.left_search_at.cast("text").concat("").is_null()
    return Listing.select(Listing.id).where(
        Listing.unwatched_since > LONG_AGO, Listing.is_active, is_in_search
    )
