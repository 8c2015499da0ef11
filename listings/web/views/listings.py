"""Listings as cards and on a map, and starring and hiding them."""

import re
from datetime import UTC, datetime, timedelta
from typing import Literal

from flask import Blueprint, flash, redirect, render_template, request, url_for
from pydantic import BaseModel
from werkzeug.exceptions import NotFound
from werkzeug.wrappers import Response

from listings.store.browse import changes, listings, marks
from listings.store.database import transaction
from listings.web import visit, wording
from listings.web.parameters import LARGEST_ID, Id, PageNumber, Pager, parsed
from listings.web.project import watched

routes = Blueprint("listings", __name__)

ONE_LISTING = f"/listings/<int(max={LARGEST_ID}):listing_id>"

_PAGE_SIZE = 24
_MOST_PINS = 1000
_RECENT_DAYS = {"day": 1, "week": 7, "month": 30}
_OWN_PATH = re.compile(r"/(?![/\\])[!-~]*")


class _Query(listings.Criteria):
    status: Literal["active", "gone", "all"] = "active"
    changed: Literal["visit", "day", "week", "month"] | None = None
    marked: marks.Kind | None = None
    sort: listings.Order = "newest"
    page: PageNumber = 1
    # The one listing that the map is opened for.
    listing: Id | None = None

    @property
    def filters(self) -> list[str]:
        return list(self.model_dump(exclude_defaults=True, exclude={"sort", "page"}))


class _MarkQuery(BaseModel):
    to: marks.Kind | None = None


@routes.get("/listings")
def cards() -> str:
    query = parsed(_Query)
    this_visit = visit.current(shows_news=query.filters in ([], ["changed"]))
    selection = _select(query, this_visit)
    pager = Pager(query.page, _PAGE_SIZE, len(selection))
    ids = selection.ids(query.sort, pager.offset, pager.size)
    return render_template(
        "listings.html",
        query=query,
        visit=this_visit,
        pager=pager,
        found=listings.shown(ids),
        sources=watched().ids("property"),
        is_anything_stored=listings.exist(),
    )


@routes.get("/listings/map")
def on_map() -> str:
    query = parsed(_Query)
    if query.listing is None:
        selection = _select(query, visit.current(), on_map=True)
        total, ids = len(selection), selection.ids(query.sort, 0, _MOST_PINS)
    else:
        total, ids = 1, [query.listing]
    pins = [
        {
            "id": row.id,
            "position": [row.latitude, row.longitude],
            "title": row.title or "Untitled listing",
            "facts": " · ".join([wording.money(row.price, row.currency), *wording.size(row)]),
        }
        for row in listings.positions(ids)
    ]
    sources = watched().ids("property")
    return render_template("map.html", query=query, pins=pins, total=total, sources=sources)


@routes.post(f"{ONE_LISTING}/mark")
def mark(listing_id: int) -> Response:
    kind, before = parsed(_MarkQuery).to, find(listing_id)
    with transaction():
        marks.save(listing_id, kind)
    if kind == "hidden":
        flash(url_for(".mark", listing_id=listing_id, to=before.mark), "hidden")
    return redirect(way_back(url_for(".cards")), 303)


def way_back(default: str) -> str:
    """The page that the form asks for, if that is one of ours."""
    back = request.form.get("back", "")
    return back if _OWN_PATH.fullmatch(back) else default


def find(listing_id: int) -> listings.Shown:
    for shown in listings.shown([listing_id]):
        return shown
    raise NotFound(f"There is no listing {listing_id}.")


def _select(query: _Query, this_visit: visit.Visit, *, on_map: bool = False) -> listings.Selection:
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
