"""What was stored under a clock that was ahead of this one."""

from datetime import datetime, timedelta
from typing import Any

from listings.items import JOBS
from listings.store import runs
from listings.store.models import Alert, Event, EventPage, Listing, Sighting

# Machines that share a database never quite agree.
_TOLERANCE = timedelta(minutes=5)


def may_be_stored(source: str, now: datetime) -> bool:
    """A run that was killed has not noted where its clock stood last."""
    latest = filter(None, (runs.latest(source, job) for job in JOBS))
    return any(
        run.was_interrupted or max(run.started_at, run.finished_at or now) > now for run in latest
    )


def pull_back(source: str, site: str, now: datetime) -> None:
    """The times that say what is due become `now`. Those of the history stay as they were noted."""
    details = (Listing.detail_read_at, Listing.detail_failed_at, Listing.detail_gone_at)
    watched = (Listing.site == site) & (Listing.is_active | Listing.is_removal_unconfirmed)
    _pull_back(now, watched, Listing.last_seen_at, Listing.last_strike_at, *details)
    _pull_back(now, Sighting.source == source, Sighting.last_seen_at)
    _pull_back(now, True, EventPage.checked_at, EventPage.last_seen_at, EventPage.last_strike_at)


def forget_early_reminders(now: datetime) -> None:
    """So that they are sent when their time really comes."""
    Alert.delete().where(Alert.moment > now, Alert.created_at > now + _TOLERANCE).execute()


def events_ended_early(now: datetime) -> list[Event]:
    query = Event.select().where(Event.ended, Event.ends_at > now + _TOLERANCE)
    return list(query.order_by(Event.id))


def _pull_back(now: datetime, rows: Any, *columns: Any) -> None:
    for column in columns:
        column.model.update({column: now}).where(column > now, rows).execute()
