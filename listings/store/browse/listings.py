"""Filtering, sorting and paging listings."""

import operator
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from peewee import fn
from pydantic import BaseModel, Field

from listings.store import reports
from listings.store.browse import marks, word_index
from listings.store.browse.id_lists import id_list
from listings.store.browse.id_set import IdSet
from listings.store.browse.models import Summary
from listings.store.models import Listing, Sighting

Bound = Annotated[float, Field(ge=0, allow_inf_nan=False)]
Order = Literal["newest", "oldest", "changed", "cheapest", "dearest", "per_sqm", "largest", "drop"]

# The first pages of most selections lie within this much of an order.
_HEAD = 5000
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
    """The listings that meet the criteria, and what else a page narrows them by.

    Each condition is read in one pass as a set of ids, and each order straight from its index.
    That costs the same on every page, where SQL's plans grow slow on deep pages of wide searches.
    Use it inside one `consistent_view`.
    """

    def __init__(
        self, criteria: Criteria, *, changed_after: int | None = None, on_map: bool = False
    ) -> None:
        # The sums keep the database off the orders' indexes, which are slower than one pass.
        tests = (
            (Summary.is_active, operator.eq, {"active": True, "gone": False}.get(criteria.status)),
            (Summary.deal, operator.eq, criteria.deal),
            (Summary.has_position, operator.eq, on_map or None),
            (Summary.news_id + 0, operator.gt, changed_after),
            (Summary.amount + 0, operator.ge, criteria.min_price),
            (Summary.amount + 0, operator.le, criteria.max_price),
            (Summary.sqm + 0, operator.ge, criteria.min_sqm),
            (Summary.sqm + 0, operator.le, criteria.max_sqm),
            (Summary.rooms, operator.ge, criteria.min_rooms),
            (Summary.rooms, operator.le, criteria.max_rooms),
        )
        query = Summary.select(Summary.listing)
        for column, compare, value in tests:
            if value is not None:
                query = query.where(compare(column, value))
        self._ids = IdSet(id_list(query), Summary.select(fn.MAX(Summary.listing)).scalar() or 0)
        if criteria.q:
            self._ids.keep(word_index.having(criteria.q))
        if criteria.source:
            seen = Sighting.select(Sighting.listing).where(Sighting.source == criteria.source)
            self._ids.keep(id_list(seen))

    def __len__(self) -> int:
        return len(self._ids)

    def keep_marked(self, mark: marks.Kind | None) -> None:
        """None stands for all but the hidden."""
        if mark:
            self._ids.keep(id_list(marks.listings_marked(mark)))
        else:
            self._ids.drop(id_list(marks.listings_marked("hidden")))

    def ids(self, order: Order, offset: int, limit: int) -> list[int]:
        column, descends = _ORDERS[order]
        # PostgreSQL would not see that an index without NULLs has them last.
        nulls = "last" if column.null else None
        keys = (
            (column.desc(nulls=nulls), Summary.listing.desc())
            if descends
            else (column.asc(nulls=nulls), Summary.listing.asc())
        )
        ordered, end = (
            Summary.select(Summary.listing).order_by(*keys),
            min(offset + limit, len(self)),
        )
        found: list[int] = []
        for query in (ordered.limit(_HEAD), ordered):
            if len(found) < end:
                found = self._ids.first(end, among=id_list(query))
        return found[offset:]

    def ids_after(self, after: int, limit: int) -> list[int]:
        return self._ids.first(limit, among=range(after + 1, self._ids.highest + 1))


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
