"""Listings that the user starred or hid."""

from collections.abc import Collection
from typing import Any, Literal

from listings.store.browse.models import Mark

Kind = Literal["starred", "hidden"]


def save(listing_id: int, kind: Kind | None) -> None:
    if kind is None:
        Mark.delete().where(Mark.listing == listing_id).execute()
    else:
        Mark.insert(listing=listing_id, kind=kind).on_conflict(
            conflict_target=[Mark.listing], preserve=[Mark.kind]
        ).execute()


def of(listing_ids: Collection[int]) -> dict[int, str]:
    query: Any = Mark.select(Mark.listing, Mark.kind).where(Mark.listing.in_(listing_ids))
    return dict(query.tuples())


def listings_marked(kind: Kind) -> Any:
    """A query for their ids."""
    return Mark.select(Mark.listing).where(Mark.kind == kind)
