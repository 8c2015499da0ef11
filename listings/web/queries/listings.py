"""Filtering, sorting and paging listings, and finding one by its address or its number."""

import operator
import re
from datetime import date
from functools import cached_property
from typing import Annotated, Any, Literal

from peewee import Case, fn
from pydantic import BaseModel, Field

from listings.fields import Caveat, Deal, Feature
from listings.linking.queries import properties
from listings.market.queries import ranking
from listings.market.standing import least_shown_as
from listings.property.queries import marks, watching
from listings.property.queries.summaries import bits_of
from listings.store import word_index
from listings.store.models import Listing, Member, Sighting, database
from listings.store.models.derived import Summary
from listings.store.statements import id_list
from listings.urls import site_of, url_key
from listings.web.queries.id_set import IdSet
from listings.words import caseless

Bound = Annotated[float, Field(ge=0, allow_inf_nan=False)]
Status = Literal["active", "gone", "unwatched", "all"]
Order = Literal[
    "newest", "oldest", "changed", "cheapest", "dearest", "per_sqm", "largest", "drop", "bargain"
]

_AMOUNTS = "In euros for EUR and BGN. A rent counts by the month."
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
    """A listing that does not state a value passes no bound on it."""

    q: str | None = Field(None, max_length=200, description="Words that must all occur")
    source: str | None = Field(None, description="A source's id")
    status: Status = "all"
    deal: Deal | None = None
    min_price: Bound | None = Field(None, description=_AMOUNTS)
    max_price: Bound | None = Field(None, description=_AMOUNTS)
    max_total_rent: Bound | None = Field(None, description=_AMOUNTS)
    min_sqm: Bound | None = None
    max_sqm: Bound | None = None
    min_rooms: Bound | None = None
    max_rooms: Bound | None = None
    city: str | None = Field(None, max_length=200, description="Its whole name, in any case")
    available_by: date | None = Field(None, description="The last day to move in")
    require_features: list[Feature] = Field([], description="It must state all of these")
    exclude_caveats: list[Caveat] = Field([], description="It must state none of these")
    min_percent_below_median: float | None = Field(
        None, ge=-100, le=100, description="Of the prices per m² of comparable listings on offer"
    )


class Selection:
    """The listings that meet the criteria, and what else a page narrows them by.

    Each condition is read in one pass as a set of ids, and each order straight from its index.
    That costs the same on every page, where SQL's plans grow slow on deep pages of wide searches.
    Use it inside one `consistent_view`.
    """

    def __init__(
        self, criteria: Criteria, *, changed_after: int | None = None, on_map: bool = False
    ) -> None:
        required, excluded = bits_of(criteria.require_features), bits_of(criteria.exclude_caveats)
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
            (Summary.total_rent, operator.le, criteria.max_total_rent),
            (Summary.city, operator.eq, criteria.city and caseless(criteria.city)),
            (Summary.available_from, operator.le, criteria.available_by),
            (Summary.stated.bin_and(required), operator.eq, required or None),
            (Summary.stated.bin_and(excluded), operator.eq, 0 if excluded else None),
        )
        query = Summary.select(Summary.listing)
        for column, compare, value in tests:
            if value is not None:
                query = query.where(compare(column, value))
        self._ids = IdSet(id_list(query), Summary.select(fn.MAX(Summary.listing)).scalar() or 0)
        if criteria.status == "unwatched":
            self._ids.keep(id_list(watching.unwatched()))
        elif criteria.status == "gone":
            self._ids.drop(id_list(watching.unwatched()))
        if criteria.q:
            self._ids.keep(word_index.having(criteria.q))
        if criteria.source:
            seen = Sighting.select(Sighting.listing).where(Sighting.source == criteria.source)
            self._ids.keep(id_list(seen))
        if (least := criteria.min_percent_below_median) is not None:
            self._ids.keep_where(map(least_shown_as(least).__le__, self._percents))
        self._wants_gone = criteria.status == "gone"

    def __len__(self) -> int:
        return len(self._ids)

    def keep_marked(self, mark: marks.Kind | None) -> None:
        """None stands for all but the hidden."""
        if mark:
            self._ids.keep(id_list(marks.listings_marked(mark)))
        else:
            self._ids.drop(id_list(marks.listings_marked("hidden")))

    def keep_property(self, property_id: int) -> None:
        adverts = properties.advert_ids(property_id)
        is_property = adverts[0] == property_id <= self._ids.highest
        self._ids.keep(adverts if is_property else ())

    def keep_one_advert_each(self) -> None:
        """Of a property's adverts here: the cheapest live one, else the latest. Call it last."""
        linked: Any = Member.select().join(Summary, on=Summary.listing == Member.listing_id)
        live = linked.where(Summary.is_active)
        if self._wants_gone:
            on_market = Member.property_id.in_(live.select(Member.property_id))
            self._ids.drop(id_list(Member.select(Member.listing_id).where(on_market)))
        price = Case(None, [(Summary.is_active, Summary.amount)])
        best_first = linked.select(Member.listing_id, Member.property_id).order_by(
            Summary.is_active.desc(), price.asc(nulls="last"), Member.listing_id.desc()
        )
        self._ids.keep_first_of_each(database.execute(best_first).fetchall())

    def ids(self, order: Order, offset: int, limit: int) -> list[int]:
        if order == "bargain":
            return self._bargains(offset + limit)[offset:]
        column, descends = _ORDERS[order]
        # PostgreSQL would not see that an index without NULLs has them last.
        nulls = "last" if column.null else None
        keys = (
            (column.desc(nulls=nulls), Summary.listing.desc())
            if descends
            else (column.asc(nulls=nulls), Summary.listing.asc())
        )
        ordered = Summary.select(Summary.listing).order_by(*keys)
        end = min(offset + limit, len(self))
        found: list[int] = []
        for query in (ordered.limit(_HEAD), ordered):
            if len(found) < end:
                found = self._ids.first(end, among=id_list(query))
        return found[offset:]

    def ids_after(self, after: int, limit: int) -> list[int]:
        return self._ids.first(limit, among=range(after + 1, self._ids.highest + 1))

    @cached_property
    def _percents(self) -> list[float]:
        return ranking.percents_below(self._ids.highest)

    def _bargains(self, count: int) -> list[int]:
        """Those without a standing come last, and of equals the newest first."""
        newest = self._ids.first(len(self), among=range(self._ids.highest, 0, -1))
        return sorted(newest, key=self._percents.__getitem__, reverse=True)[:count]


def exist() -> bool:
    return Summary.select().exists()


def by_advert_number(number: str) -> list[Listing]:
    """Several sites may use it. The inner query scans an index, and not the table."""
    having = Listing.select(Listing.id).where(Listing.external_id == number)
    return list(Listing.select().where(Listing.id.in_(having)))


def by_address(url: str) -> list[Listing]:
    """Under another slug, the address still holds the advert's number."""
    try:
        key, site = url_key(url), site_of(url)
    except ValueError:
        return []
    # A short number in a slug is rather a size or a postcode.
    numbers = re.findall(r"[^\W_]{6,}", key.removeprefix(site))
    by_number = Listing.select().where(Listing.site == site, Listing.external_id.in_(numbers))
    return list(Listing.select().where(Listing.url_key == key)) or list(by_number)
