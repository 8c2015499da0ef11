"""Emptying one target's outbox: when to send, and what to do when that fails."""

import logging
import time
from collections import deque
from collections.abc import Collection, Sequence
from datetime import UTC, datetime
from hashlib import sha256

from listings.alerts.channel import Channel, SendFailure
from listings.alerts.current import Item, up_to_date
from listings.alerts.digests import Digest, packed
from listings.alerts.outbox import Outbox
from listings.alerts.pacing import Pacing
from listings.alerts.queries import alerts
from listings.alerts.quiet_hours import TIME_TO_ACT, quiet_until
from listings.store.database import transaction
from listings.store.locks import channel_lock
from listings.store.models import Alert

logger = logging.getLogger(__name__)

_FIRST_PAUSE_SECONDS = 2
_LONGEST_PAUSE_SECONDS = 300
# Some services answer a text that they dislike as if they were down.
_ATTEMPTS_BEFORE_SUSPECTING_THE_TEXT = 3
# How often sending may fail while such a text is looked for: until one passes, and in all.
_FAILURES_OF_A_DEAD_TARGET, _MOST_FAILURES = 4, 16
_ONLY_COUNTED = 'only counted, in the "and N more" of a digest'


class Delivery:
    """An alert is marked only after it went out, so a crash in between repeats it, under its id."""

    def __init__(self, channel: Channel, all_targets: Collection[str], digest_from: int) -> None:
        """`all_targets` are those of every channel with the same key."""
        self.channel, self._all_targets = channel, all_targets
        self._digest_from = digest_from
        self._pacing = Pacing(digest_from)
        self._is_failing = False
        self._failures = 0
        self._not_before = self._refused_not_before = 0.0

    def deliver(self, outbox: Outbox, *, is_last_chance: bool = False) -> None:
        channel, clock = self.channel, time.monotonic()
        if clock < self._not_before:
            return
        waiting = alerts.waiting_for(channel.key, channel.target)
        with_refused = clock >= self._refused_not_before
        due = [w for w in waiting if with_refused >= w.is_refused and not quiet_until(w, outbox)]
        if not due:
            return
        self._pacing.note_waiting(sum(w.number for w in due), clock)
        is_final = is_last_chance or self._pacing.has_settled(clock, alerts.is_crawling())
        is_urgent = any(w.deadline and abs(w.deadline - outbox.now) <= TIME_TO_ACT for w in due)
        if not (is_last_chance or is_urgent or self._pacing.may_send(clock, is_final)):
            return
        with channel_lock(channel.target, wait=is_last_chance) as is_locked:
            if is_locked:
                self._flush(outbox, is_final, with_refused)

    def mark_done(self) -> None:
        alerts.mark_done(self.channel.key, self._all_targets)

    def _flush(self, outbox: Outbox, is_final: bool, with_refused: bool) -> None:
        target = self.channel.target
        due = [a for a in alerts.pending(self.channel.key, target) if not quiet_until(a, outbox)]
        # What a killed process was sending goes again as the same message, with the same id.
        repeated = self._current([a for a in due if target in a.in_transit], outbox)
        items = self._current([a for a in due if target not in a.in_transit], outbox)
        refused = [Digest([item]) for item in items if item.alerts[0].is_refused]
        items = [item for item in items if not item.alerts[0].is_refused]
        digests = self._packed(repeated, outbox, is_final=True)
        were_quiet = any(quiet_until(i.alerts[0], outbox, i.alerts[0].created_at) for i in items)
        if len(items) >= self._digest_from or were_quiet or self._pacing.is_in_a_burst:
            digests += self._packed(items, outbox, is_final=is_final)
        else:
            digests += [Digest([item]) for item in items]
        if self._send_all(digests):
            self._failures = 0
            told = sum(len(digest.alerts) for digest in digests)
            held = alerts.count_held(self.channel.key)
            self._pacing.note_sent(told, time.monotonic(), is_final, held)
        else:
            self._failures += 1
            pause = _FIRST_PAUSE_SECONDS * 2 ** min(self._failures, 10)
            self._not_before = time.monotonic() + min(pause, _LONGEST_PAUSE_SECONDS)
            return
        if with_refused and not all(self._send(digest) is None for digest in refused):
            self._refused_not_before = time.monotonic() + _LONGEST_PAUSE_SECONDS

    def _current(self, waiting: Sequence[Alert], outbox: Outbox) -> list[Item]:
        items = up_to_date(waiting, outbox)
        if outdated := [item for item in items if not item.message]:
            with transaction():
                for item in outdated:
                    alerts.mark_reached(_ids([item]), self.channel.target, None, item.reason)
                self.mark_done()
        return [item for item in items if item.message]

    def _packed(self, items: Sequence[Item], outbox: Outbox, *, is_final: bool) -> list[Digest]:
        sent = self._pacing.early_messages
        return packed(items, self.channel.fits, outbox.now, is_final=is_final, already_sent=sent)

    def _send_all(self, digests: Sequence[Digest]) -> bool:
        """False if the target is down. A digest that it refuses is halved, to find the cause."""
        queue = deque(digests)
        refused: list[Item] = []
        is_up, failures = False, 0
        while queue:
            digest = queue.popleft()
            if (failure := self._send(digest)) is None:
                is_up = True
                continue
            failures += 1
            attempts = min(alert.attempts for alert in digest.alerts)
            may_be_the_text = failure.is_refusal or attempts >= _ATTEMPTS_BEFORE_SUSPECTING_THE_TEXT
            most = _MOST_FAILURES if is_up else _FAILURES_OF_A_DEAD_TARGET
            if not may_be_the_text or failures >= most:
                return False
            if len(digest.shown) > 1:
                queue += digest.halves()
            else:
                refused += digest.shown
        if is_up and refused:
            alerts.mark_refused(_ids(refused))
            self._refused_not_before = time.monotonic() + _LONGEST_PAUSE_SECONDS
        return is_up or not failures

    def _send(self, digest: Digest) -> SendFailure | None:
        channel, ids = self.channel, _ids([*digest.shown, *digest.others])
        # First, or a database that cannot be written would have it sent again every second.
        with transaction():
            alerts.mark_in_transit(ids, channel.target)
        failure = channel.send(digest.message(datetime.now(UTC)), self._id_of(digest))
        with transaction():
            if failure:
                alerts.mark_failed(ids, channel.target, f"{channel.name}: {failure.reason}")
            else:
                for items, note in ((digest.shown, None), (digest.others, _ONLY_COUNTED)):
                    alerts.mark_reached(_ids(items), channel.target, datetime.now(UTC), note)
                self.mark_done()
        if failure and not self._is_failing:
            logger.warning("%s failed, and will be tried again: %s", channel.name, failure.reason)
        self._is_failing = failure is not None
        return failure

    def _id_of(self, digest: Digest) -> str:
        names = sorted(f"{alert.key} {alert.created_at.isoformat()}" for alert in digest.alerts)
        return sha256(repr((self.channel.target, names)).encode()).hexdigest()[:32]


def _ids(items: Sequence[Item]) -> list[int]:
    return [alert.id for item in items for alert in item.alerts]
