"""Reading the log of changes from either end. News is what is not baseline, nor hidden."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from peewee import JOIN, fn

from listings.items import ChangeKind
from listings.store.browse import marks
from listings.store.models import Change, Event, Listing


@dataclass(frozen=True, kw_only=True)
class Wanted:
    kinds: Collection[ChangeKind] = ()
    source: str | None = None
    listing_id: int | None = None
    event_id: int | None = None
    baseline: bool | None = None
    with_hidden: bool = True
    after: int = 0
    before: int | None = None


def newest(wanted: Wanted, limit: int) -> list[Change]:
    """With their listings and events."""
    ids = sorted(_candidates(wanted, Change.id.desc(), limit), reverse=True)[:limit]
    query = Change.select(Change, Listing, Event).join(Listing, JOIN.LEFT_OUTER)
    query = query.join_from(Change, Event, JOIN.LEFT_OUTER)
    return list(query.where(Change.id.in_(ids)).order_by(Change.id.desc()))


def oldest(wanted: Wanted, limit: int) -> list[Change]:
    ids = sorted(_candidates(wanted, Change.id.asc(), limit))[:limit]
    return list(Change.select().where(Change.id.in_(ids)).order_by(Change.id))


def count_news(after: int, *, with_hidden: bool = False) -> Counter[ChangeKind]:
    news = Change.select(fn.COUNT(Change.id)).where(Change.baseline == False, Change.id > after)  # noqa: E712
    counts = Counter({kind: news.where(Change.kind == kind).scalar() for kind in ChangeKind})
    if not with_hidden:
        # Few are hidden, so subtracting theirs is quicker than testing every change.
        hidden = Change.select(Change.kind).where(
            Change.listing.in_(marks.listings_marked("hidden")), ~Change.baseline, Change.id > after
        )
        counts -= Counter(map(ChangeKind, hidden.scalars()))
    return counts


def last_id() -> int:
    return Change.select(fn.MAX(Change.id)).scalar() or 0


def last_id_before(moment: datetime) -> int:
    """Whatever was noticed from that moment on has a higher id."""
    # The sum keeps the database on the index of times, instead of walking the ids from the start.
    found = Change.select(fn.MIN(Change.id - 1)).where(Change.at >= moment).scalar()
    return last_id() if found is None else int(found)


def _candidates(wanted: Wanted, order: Any, limit: int) -> list[int]:
    """The first of each kind. Each is one stretch of an index, however rare the kind is."""
    query: Any = Change.select(Change.id).where(Change.id > wanted.after)
    if wanted.before is not None:
        query = query.where(Change.id < wanted.before)
    if wanted.source:
        query = query.where(Change.source == wanted.source)
    for column, subject in ((Change.listing, wanted.listing_id), (Change.event, wanted.event_id)):
        if subject is not None:
            query = query.where(Change.id.in_(Change.select(Change.id).where(column == subject)))
    if not wanted.with_hidden:
        hidden = marks.listings_marked("hidden")
        query = query.where(Change.listing.is_null() | Change.listing.not_in(hidden))
    query = query.order_by(order).limit(limit)
    return [
        change_id
        for kind in set(wanted.kinds or ChangeKind)
        for baseline in ((False, True) if wanted.baseline is None else (wanted.baseline,))
        for change_id in query.where(Change.kind == kind, Change.baseline == baseline).scalars()
    ]
