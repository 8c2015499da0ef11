"""What keeps the database small. The first job that ends on each day does it."""

import logging
from datetime import UTC, datetime, time, timedelta
from itertools import takewhile

from listings.items import ChangeKind
from listings.store import old_adverts, runs, statements
from listings.store.database import StoreError, transaction
from listings.store.models import Change, Housekeeping, database

logger = logging.getLogger(__name__)

_ADVERTS_REST_FOR = timedelta(days=7)
_EVERY_RUN_IS_KEPT_FOR = timedelta(days=30)
# So that a database of many years, just upgraded, holds up no job for long.
_CHANGES_AT_ONCE = 5000
_NEVER = datetime.fromtimestamp(0, UTC)
_ENDINGS = (ChangeKind.REMOVED, ChangeKind.LEFT_SEARCH)


def tidy_up(now: datetime) -> None:
    """Outside a transaction. Nothing depends on it, so a failure is only logged."""
    try:
        if _is_due(now):
            with transaction():
                state = _tidy_up(now)
            if database.obj.close_gaps(state.saved_bytes):
                Housekeeping.update(saved_bytes=0).execute()
    except StoreError as error:
        logger.warning("The database was not tidied up: %s", error)


def _is_due(now: datetime) -> bool:
    done = statements.run("SELECT done_at FROM housekeeping").fetchall()
    return not done or _day_of(datetime.fromisoformat(done[0][0])) != _day_of(now)


def _tidy_up(now: datetime) -> Housekeeping:
    state: Housekeeping = Housekeeping.get_or_none() or Housekeeping(done_at=_NEVER)
    rested_since = now - _ADVERTS_REST_FOR
    following = Change.select(Change.id, Change.at, Change.kind, Change.listing)
    following = following.where(Change.id > state.last_change_id).order_by(Change.id)
    # One from the future was noted under a wrong clock, and must not hold up the others.
    rested = list(
        takewhile(
            lambda change: not rested_since < change.at < now + timedelta(days=1),
            list(following.limit(_CHANGES_AT_ONCE)),
        )
    )
    ended = {c.listing_id for c in rested if c.listing_id and c.kind in _ENDINGS}
    state.saved_bytes += old_adverts.compact(ended, rested_since)
    state.last_change_id = rested[-1].id if rested else state.last_change_id
    # Otherwise there is more, which the next job takes on.
    if len(rested) < _CHANGES_AT_ONCE:
        since = min(state.done_at, now)
        runs.thin_out(*(_day_of(moment) - _EVERY_RUN_IS_KEPT_FOR for moment in (since, now)))
        state.done_at = now
    state.save()
    return state


def _day_of(moment: datetime) -> datetime:
    return datetime.combine(moment.astimezone(UTC), time(), UTC)
