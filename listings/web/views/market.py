"""How one source's market has moved."""

from datetime import UTC, datetime
from typing import Literal

from flask import Blueprint, render_template
from pydantic import BaseModel

from listings.market.figures import intervals
from listings.market.queries.source_market import SourceMarket
from listings.web.parameters import parsed
from listings.web.project import config, watched
from listings.web.queries import coverage

routes = Blueprint("market", __name__)

_DAYS = {"month": 30, "quarter": 91, "year": 364}


class _Query(BaseModel):
    source: str | None = None
    deal: Literal["sale", "rent", "unknown"] | None = None
    currency: str | None = None
    period: Literal["month", "quarter", "year"] = "year"


@routes.get("/market")
def overview() -> str:
    query, unwatched = parsed(_Query), coverage.unwatched_searches()
    disabled = set(watched().disabled)
    sources = [name for name in watched().ids("property") if name not in disabled]
    sources = list(dict.fromkeys([*sources, *unwatched]))
    source = query.source or next(iter(sources), "")
    market = SourceMarket(source)
    asked_for = (
        found
        for found in market.segments
        if query.deal in (None, found.deal or "unknown") and query.currency in (None, found.unit)
    )
    segment, report = next(asked_for, None), None
    if segment:
        over = intervals(market.since, datetime.now(UTC), _DAYS[query.period], config().user_zone)
        report = market.report(segment, over)
    return render_template(
        "market.html",
        query=query,
        source=source,
        sources=sources,
        is_unwatched=source in unwatched,
        segments=market.segments,
        segment=segment,
        report=report,
    )
