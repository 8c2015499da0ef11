"""Telling that no crawl can run. It is sent at once, since the outbox may be what has failed."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta

from listings.alerts.channel import channels_for
from listings.alerts.messages import Message
from listings.alerts.outbox import Outbox, by_channel, recipients
from listings.config import last_good
from listings.config.alert_rules import HEALTH, AlertRule
from listings.config.settings import Config
from listings.errors import UserError
from listings.masking import masked
from listings.phrases import span
from listings.store.database import StoreError
from listings.store.stoppages import Stoppage
from listings.troubles import BETWEEN_REMINDERS, LONGEST_BLIP, Cause

logger = logging.getLogger(__name__)

_SUBJECTS = {
    Cause.STORAGE: "the database",
    Cause.MISTAKE: "your settings",
    Cause.NOT_STARTED: "starting crawls",
}


class Unusable(UserError):
    """The database, and that has been told."""


def tell_stoppage(cause: Cause, message: str, rules: Sequence[AlertRule], config: Config) -> None:
    """Once, and then each week. Call it whenever the stoppage is met. It never raises."""
    stoppage, now = Stoppage(cause, config), datetime.now(UTC)
    stoppage.note(masked(message), now)
    lasted = now - (stoppage.since or now)
    if _may_pass(cause, message, config) and lasted < LONGEST_BLIP:
        return
    hours = [rule.quiet_hours for rule in rules if rule.enabled and rule.wants(HEALTH)]
    if hours and all(some and some.end_after(now, config.user_zone) for some in hours):
        return
    if (told_at := stoppage.told_at) and abs(now - told_at) >= BETWEEN_REMINDERS:
        stoppage.forget_telling()
    if stoppage.claim_telling(now):
        title = f"Broken: {_SUBJECTS[cause]}" + f" (for {span(lasted)} now)" * bool(told_at)
        if not _send(Message(title, f"{masked(message)}\n{cause.advice('')}"), rules):
            stoppage.forget_telling()


@contextmanager
def telling_storage_failure(rules: Sequence[AlertRule], config: Config) -> Iterator[None]:
    """Around the opening of the database for a crawl."""
    try:
        yield
    except (UserError, StoreError) as error:
        message = str(error) if isinstance(error, UserError) else f"The database failed: {error}"
        tell_stoppage(Cause.STORAGE, message, rules, config)
        raise Unusable(message) from None


@contextmanager
def telling_mistakes(config: Config) -> Iterator[None]:
    """Around the start of a command that nobody watches."""
    try:
        yield
    except Unusable:
        raise
    except UserError as error:
        if rules := last_good.alert_rules(config):
            tell_stoppage(Cause.MISTAKE, f"{error} Nothing is crawled meanwhile.", rules, config)
        raise


def end_stoppages(outbox: Outbox) -> None:
    """Once a run has been started and stored."""
    for cause in (Cause.STORAGE, Cause.NOT_STARTED):
        stoppage = Stoppage(cause, outbox.config)
        if (since := stoppage.since) and stoppage.told_at:
            length = span(max(outbox.now - since, timedelta()))
            body = f"Crawls go on, after {length}. There is nothing to do."
            message = Message(f"Recovered: {_SUBJECTS[cause]}", body)
            outbox.post(f"health {cause} {since.isoformat()}", message, lambda r: r.wants(HEALTH))
        if since:
            stoppage.end()


def _may_pass(cause: Cause, message: str, config: Config) -> bool:
    """A server restarts and a lock is freed. A full disk or a typo stays."""
    is_busy = isinstance(config.database, str) or "is locked" in message
    return cause.often_passes or (cause is Cause.STORAGE and is_busy)


def _send(message: Message, rules: Sequence[AlertRule]) -> bool:
    """Whether anyone got it."""
    reached = False
    wanting = (recipient for recipient in recipients(rules) if recipient.rule.wants(HEALTH))
    for recipient, *_ in by_channel(wanting).values():
        # An address that is wrong may be the very mistake.
        with suppress(UserError):
            for channel in channels_for(recipient):
                if failure := channel.send(message):
                    reason = failure.reason
                    logger.warning("%s failed, and will be tried again: %s", channel.name, reason)
                reached |= not failure
    return reached
