"""Events, apart by whether they are over."""

from collections.abc import Collection
from datetime import datetime
from typing import Any

from listings.events.queries.events import of_source, unwatched
from listings.store.models import Event


def coming(now: datetime) -> list[Event]:
    """The clock counts too, since only the next crawl marks an event as ended."""
    return list(_watched().where(~Event.ended, Event.ends_at >= now).order_by(Event.id))


def over(now: datetime, offset: int, limit: int) -> list[Event]:
    query = _over(now).order_by(Event.ends_at.desc(), Event.id.desc())
    return list(query.offset(offset).limit(limit))


def count_over(now: datetime) -> int:
    return int(_over(now).count())


def ending_after(moment: datetime, source: str | None) -> list[Event]:
    return list(_watched(source).where(Event.ends_at >= moment).order_by(Event.id))


def performance_titles(events: Collection[Event]) -> dict[int, str | None]:
    """By each event's id: the title of the first performance that it is for, else its artist."""
    firsts = {event.id: event.performance_ids[0] for event in events if event.performance_ids}
    shows: Any = Event.select(Event.id, Event.title).where(Event.id.in_(list(firsts.values())))
    titles: dict[int | None, str] = dict(shows.tuples())
    return {event.id: titles.get(firsts.get(event.id), event.artist) for event in events}


def ids_after(
    after: int, limit: int, source: str | None, is_watched: bool | None, **columns: object
) -> list[int]:
    given = (getattr(Event, name) == value for name, value in columns.items() if value is not None)
    query = _of(source).select(Event.id).where(Event.id > after, *given)
    if is_watched is not None:
        query = query.where(
            Event.id.not_in(unwatched()) if is_watched else Event.id.in_(unwatched())
        )
    return list(query.order_by(Event.id).limit(limit).scalars())


def _over(now: datetime) -> Any:
    return Event.select().where(Event.ended | (Event.ends_at < now))


def _watched(source: str | None = None) -> Any:
    return _of(source).where(Event.id.not_in(unwatched()))


def _of(source: str | None) -> Any:
    return Event.select().where(Event.id.in_(of_source(source))) if source else Event.select()
