"""Listings as cards and on a map."""

from datetime import UTC, datetime, timedelta
from typing import Literal

from flask import Blueprint, render_template

from listings.property.queries import marks
from listings.web import last_visit, wording
from listings.web.parameters import Id, PageNumber, Pager, parsed
from listings.web.project import watched
from listings.web.queries import changes, details, listings

routes = Blueprint("listings", __name__)

_PAGE_SIZE = 24
_MOST_PINS = 1000
_RECENT_DAYS = {"day": 1, "week": 7, "month": 30}


class _Query(listings.Criteria):
    status: listings.Status = "active"
    changed: Literal["visit", "day", "week", "month"] | None = None
    marked: marks.Kind | None = None
    sort: listings.Order = "newest"
    page: PageNumber = 1
    # The one listing that the map is opened for.
    listing: Id | None = None

    @property
    def filters(self) -> list[str]:
        return list(self.model_dump(exclude_defaults=True, exclude={"sort", "page"}))


@routes.get("/listings")
def cards() -> str:
    query = parsed(_Query)
    this_visit = last_visit.current(shows_news=query.filters in ([], ["changed"]))
    selection = _select(query, this_visit)
    pager = Pager(query.page, _PAGE_SIZE, len(selection))
    ids = selection.ids(query.sort, pager.offset, pager.size)
    return render_template(
        "listings.html",
        query=query,
        visit=this_visit,
        pager=pager,
        found=details.of_listings(ids),
        sources=watched().ids("property"),
        is_anything_stored=listings.exist(),
    )


@routes.get("/listings/map")
def on_map() -> str:
    query = parsed(_Query)
    if query.listing is None:
        selection = _select(query, last_visit.current(), on_map=True)
        total, ids = len(selection), selection.ids(query.sort, 0, _MOST_PINS)
    else:
        total, ids = 1, [query.listing]
    pins = [
        {
            "id": row.id,
            "position": [row.latitude, row.longitude],
            "title": wording.title_of(row),
            "facts": " · ".join([wording.asking(row), *wording.size(row)]),
        }
        for row in details.on_map(ids)
    ]
    sources = watched().ids("property")
    return render_template("map.html", query=query, pins=pins, total=total, sources=sources)


def _select(
    query: _Query, this_visit: last_visit.DashboardVisit, *, on_map: bool = False
) -> listings.Selection:
    after = None
    if query.changed == "visit":
        after = this_visit.since_id
    elif query.changed:
        start = datetime.now(UTC) - timedelta(days=_RECENT_DAYS[query.changed])
        after = changes.last_id_before(start)
    selection = listings.Selection(query, changed_after=after, on_map=on_map)
    selection.keep_marked(query.marked)
    selection.keep_one_advert_each()
    return selection
