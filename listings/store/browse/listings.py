"""Filtering, sorting and paging listings."""

import operator
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from peewee import fn
from pydantic import BaseModel, Field

from listings.store import reports
from listings.store.browse import marks, word_index
from listings.store.models import Listing, Sighting, Summary

Bound = Annotated[float, Field(ge=0, allow_inf_nan=False)]
Order = Literal["newest", "oldest", "changed", "cheapest", "dearest", "per_sqm", "largest", "drop"]

# Each order's column, and whether it descends.
_ORDERS: dict[Order, tuple[Any, bool]] = {
    "newest": (Summary.listed_at, True),
    "oldest": (Summary.listed_at, False),
    "changed": (Summary.news_id, True),
    "cheapest": (Summary.amount, False),
    "dearest": (Summary.amount, True),
    "per_sqm": (Summary.per_sqm, False),
    "largest": (Summary.sqm, True),
    "drop": (Summary.reduction, True),
}


class Criteria(BaseModel):
    """A listing that does not say its price or size passes no bound on it."""

    q: str | None = Field(None, max_length=200, description="Words that must all occur")
    source: str | None = Field(None, description="A source's id")
    status: Literal["active", "gone", "all"] = "all"
    deal: Literal["sale", "rent"] | None = None
    min_price: Bound | None = Field(None, description="In euros for EUR and BGN")
    max_price: Bound | None = Field(None, description="In euros for EUR and BGN")
    min_sqm: Bound | None = None
    max_sqm: Bound | None = None
    min_rooms: Bound | None = None
    max_rooms: Bound | None = None


@dataclass(frozen=True)
class Shown:
    """A listing with what the dashboard adds to it."""

    listing: reports.FullListing
    mark: str | None
    news_id: int


class Selection:
    """The listings that meet the criteria. Its `only_…` methods narrow it further."""

    def __init__(self, criteria: Criteria) -> None:
        status = {"active": True, "gone": False}.get(criteria.status)
        tests = (
            (Summary.is_active, operator.eq, status),
            (Summary.deal, operator.eq, criteria.deal),
            (Summary.amount, operator.ge, criteria.min_price),
            (Summary.amount, operator.le, criteria.max_price),
            (Summary.sqm, operator.ge, criteria.min_sqm),
            (Summary.sqm, operator.le, criteria.max_sqm),
            (Summary.rooms, operator.ge, criteria.min_rooms),
            (Summary.rooms, operator.le, criteria.max_rooms),
        )
        self._query: Any = Summary.select(Summary.listing)
        for column, compare, value in tests:
            if value is not None:
                self._only(compare(column, value))
        if criteria.q:
            self._only(Summary.listing.in_(word_index.having(criteria.q)))
        if criteria.source:
            seen = Sighting.select(Sighting.listing).where(Sighting.source == criteria.source)
            self._only(Summary.listing.in_(seen))

    def only_marked(self, mark: marks.Kind | None) -> None:
        """None stands for all but the hidden."""
        if mark:
            self._only(Summary.listing.in_(marks.listings_marked(mark)))
        else:
            self._only(Summary.listing.not_in(marks.listings_marked("hidden")))

    def only_changed_after(self, change_id: int) -> None:
        self._only(Summary.news_id > change_id)

    def only_with_position(self) -> None:
        self._only(Summary.has_position)

    def count(self) -> int:
        return int(self._query.select(fn.COUNT(Summary.listing)).scalar())

    def ids(self, order: Order, offset: int, limit: int) -> list[int]:
        column, descends = _ORDERS[order]
        keys = (
            (column.desc(nulls="last"), Summary.listing.desc())
            if descends
            else (column.asc(nulls="last"), Summary.listing.asc())
        )
        return list(self._query.order_by(*keys).offset(offset).limit(limit).scalars())

    def ids_after(self, after: int, limit: int) -> list[int]:
        query = self._query.where(Summary.listing > after).order_by(Summary.listing)
        return list(query.limit(limit).scalars())

    def _only(self, condition: Any) -> None:
        self._query = self._query.where(condition)


def shown(listing_ids: Sequence[int]) -> list[Shown]:
    """In the order given."""
    found = {listing.row.id: listing for listing in reports.listings(listing_ids)}
    marked = marks.of(listing_ids)
    summaries: Any = Summary.select(Summary.listing, Summary.news_id)
    news: dict[int, int] = dict(summaries.where(Summary.listing.in_(listing_ids)).tuples())
    return [Shown(found[i], marked.get(i), news[i]) for i in listing_ids if i in found]


def positions(listing_ids: Collection[int]) -> list[Any]:
    """Only what a map shows of each."""
    columns = (
        "id",
        "latitude",
        "longitude",
        "title",
        "price",
        "currency",
        "sqm_total",
        "rooms_count",
    )
    query = Listing.select(*(getattr(Listing, name) for name in columns))
    known = Listing.latitude.is_null(False) & Listing.longitude.is_null(False)
    return list(query.where(Listing.id.in_(listing_ids), known).namedtuples())


def exist() -> bool:
    return Summary.select().exists()
