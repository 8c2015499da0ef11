"""What keeps the database small, and a run as quick after a year as on its first day."""

import logging
from datetime import UTC, datetime, time, timedelta

from listings.store import old_adverts, runs, statements
from listings.store.database import StoreError, transaction
from listings.store.models import Gaps, database

logger = logging.getLogger(__name__)

_ADVERTS_REST_FOR = timedelta(days=7)
_EVERY_RUN_IS_KEPT_FOR = timedelta(days=30)
# So that a database of many years, just upgraded, holds up no job for long.
_ADVERTS_A_DAY = 20_000


def tidy_up(source: str, now: datetime) -> None:
    """After each run, outside a transaction. It acts once a day, and a failure is only logged."""
    today = datetime.combine(now.astimezone(UTC), time(), UTC)
    try:
        if runs.is_first_to_finish(source, today):
            _tidy_up(source, today, now)
    except StoreError as error:
        logger.warning("The database was not tidied up: %s", error)


def _tidy_up(source: str, today: datetime, now: datetime) -> None:
    unseen_since = now - _ADVERTS_REST_FOR
    for batch in statements.batches(old_adverts.of(source, unseen_since)[:_ADVERTS_A_DAY]):
        with transaction():
            saved = old_adverts.put_to_rest(source, unseen_since, batch)
            Gaps.insert(id=1, size=saved).on_conflict(
                conflict_target=[Gaps.id], update={Gaps.size: Gaps.size + saved}
            ).execute()
    with transaction():
        runs.thin_out(source, today - _EVERY_RUN_IS_KEPT_FOR)
    if database.obj.close_gaps(Gaps.select(Gaps.size).scalar() or 0):
        Gaps.delete().execute()
