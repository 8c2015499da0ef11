"""Reading the log of changes from either end. News is what is not baseline, nor hidden."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from peewee import JOIN, fn

from listings.events.queries.events import of_source, unwatched
from listings.items import LONG_AGO, ChangeKind
from listings.property.queries import marks
from listings.store import known_sources
from listings.store.models import Change, Event, Listing, Mention, PageLink, Sighting


@dataclass(frozen=True, kw_only=True)
class ChangeFilter:
    kinds: Collection[ChangeKind] = ()
    source: str | None = None
    listing_id: int | None = None
    # Any of these listings.
    adverts: Collection[int] = ()
    event_id: int | None = None
    baseline: bool | None = None
    with_hidden: bool = True
    with_unwatched: bool = True
    # A relisting is recorded as `new` too.
    with_false_new: bool = True
    after: int = 0
    before: int | None = None


def newest(wanted: ChangeFilter, limit: int) -> list[Change]:
    """With their listings and events."""
    ids = sorted(_candidates(wanted, Change.id.desc(), limit), reverse=True)[:limit]
    query = Change.select(Change, Listing, Event).join(Listing, JOIN.LEFT_OUTER)
    query = query.join_from(Change, Event, JOIN.LEFT_OUTER)
    return list(query.where(Change.id.in_(ids)).order_by(Change.id.desc()))


def oldest(wanted: ChangeFilter, limit: int) -> list[Change]:
    ids = sorted(_candidates(wanted, Change.id.asc(), limit))[:limit]
    return list(Change.select().where(Change.id.in_(ids)).order_by(Change.id))


def count_news(after: int, *, with_hidden: bool = False) -> Counter[ChangeKind]:
    """`with_hidden` counts all that was recorded, the `new` of a relisting included."""
    news = Change.select(fn.COUNT(Change.id)).where(Change.baseline == False, Change.id > after)  # noqa: E712
    counts = Counter({kind: news.where(Change.kind == kind).scalar() for kind in ChangeKind})
    if not with_hidden:
        # Few are hidden or relisted, so subtracting theirs is quicker than testing every change.
        theirs = Change.select(Change.id, Change.kind).where(~Change.baseline, Change.id > after)
        relisted = news.select(Change.listing).where(Change.kind == ChangeKind.RELISTED)
        hidden: Any = theirs.where(Change.listing.in_(marks.listings_marked("hidden")))
        false_new = theirs.where(Change.listing.in_(relisted), _is_of_kind(Change, ChangeKind.NEW))
        left_out = hidden | false_new | theirs.where(_is_unwatched())
        counts -= Counter(ChangeKind(kind) for _, kind in left_out.tuples())
    return counts


def last_id() -> int:
    return Change.select(fn.MAX(Change.id)).scalar() or 0


def last_id_before(moment: datetime) -> int:
    """Whatever was noticed from that moment on has a higher id."""
    # The sum keeps the database on the index of times, instead of walking the ids from the start.
    found = Change.select(fn.MIN(Change.id - 1)).where(Change.at >= moment).scalar()
    return last_id() if found is None else int(found)


def _candidates(wanted: ChangeFilter, order: Any, limit: int) -> list[int]:
    """The first of each kind. Each is one stretch of an index, however rare the kind is."""
    query: Any = Change.select(Change.id).where(Change.id > wanted.after)
    if wanted.before is not None:
        query = query.where(Change.id < wanted.before)
    for column, subject in ((Change.listing, wanted.listing_id), (Change.event, wanted.event_id)):
        if subject is not None:
            query = query.where(Change.id.in_(Change.select(Change.id).where(column == subject)))
    if wanted.adverts:
        of_adverts = Change.select(Change.id).where(Change.listing.in_(wanted.adverts))
        query = query.where(Change.id.in_(of_adverts))
    if not wanted.with_false_new:
        later = Change.alias()
        relisting = later.select(later.id).where(
            later.listing == Change.listing, _is_of_kind(later, ChangeKind.RELISTED)
        )
        query = query.where((Change.kind != ChangeKind.NEW) | ~fn.EXISTS(relisting))
    if not wanted.with_hidden:
        hidden = marks.listings_marked("hidden")
        query = query.where(Change.listing.is_null() | Change.listing.not_in(hidden))
    if not wanted.with_unwatched and known_sources.unwatched().exists():
        query = query.where(~_is_unwatched())
    query = query.order_by(order).limit(limit)
    parts = [query.where(test) for test in _concerning(wanted.source)] if wanted.source else [query]
    return [
        change_id
        for part in parts
        for kind in set(wanted.kinds or ChangeKind)
        for baseline in ((False, True) if wanted.baseline is None else (wanted.baseline,))
        for change_id in part.where(Change.kind == kind, Change.baseline == baseline).scalars()
    ]


def _concerning(source: str) -> list[Any]:
    """The changes of what it shows: a test for each source that may have noticed them."""
    own = Sighting.select(Sighting.listing).where(Sighting.source == source)
    of_listings = Sighting.select(Sighting.source).where(Sighting.listing.in_(own))
    pages = Mention.select(Mention.page).where(Mention.event.in_(of_source(source)))
    of_events = PageLink.select(PageLink.source).where(PageLink.page.in_(pages))
    others = {*of_listings.distinct().scalars(), *of_events.distinct().scalars()} - {source}
    is_shown: Any = fn.EXISTS(own.where(Sighting.listing == Change.listing))
    is_shown |= Change.event.in_(of_source(source))
    return [Change.source == source, *((Change.source == other) & is_shown for other in others)]


def _is_unwatched() -> Any:
    """It is about what only paused or removed sources show."""
    listings = Listing.select(Listing.id).where(Listing.unwatched_since > LONG_AGO)
    is_about = Change.listing.is_null(False) & Change.listing.in_(listings)
    is_about |= Change.event.is_null(False) & Change.event.in_(unwatched())
    return Change.source.in_(known_sources.unwatched()) & is_about


def _is_of_kind(table: Any, kind: ChangeKind) -> Any:
    """The concatenation keeps the database on a listing's few changes, and off all of a kind."""
    return table.kind.concat("") == kind.value
