"""Which alerts wait for the end of their rules' quiet hours."""

from datetime import datetime, timedelta

from listings.alerts.outbox import Outbox
from listings.alerts.queries import alerts
from listings.alerts.queries.alerts import Waiting
from listings.store.models import Alert

# An alert that comes later than this before a deadline leaves no time to act.
TIME_TO_ACT = timedelta(minutes=30)


def quiet_until(
    alert: Alert | Waiting, outbox: Outbox, at: datetime | None = None
) -> datetime | None:
    """None if it may go out: one of its rules is not quiet, or its deadline would pass."""
    if not outbox.has_quiet_hours:
        return None
    now, zone = at or outbox.now, outbox.config.user_zone
    hours = [rule.quiet_hours for rule in outbox.rules_of([alert])]
    ends = [end for some in hours if some and (end := some.end_after(now, zone))]
    if not ends or len(ends) < len(hours):
        return None
    is_urgent = alert.deadline and now < alert.deadline <= min(ends) + TIME_TO_ACT
    return None if is_urgent else min(ends)


def count_due_and_quiet(outbox: Outbox) -> tuple[int, int]:
    """Of all unsent alerts."""
    counts = [0, 0]
    for waiting in alerts.waiting():
        is_quiet = waiting.rules == outbox.rules_hash and quiet_until(waiting, outbox)
        counts[bool(is_quiet)] += waiting.number
    return counts[0], counts[1]
