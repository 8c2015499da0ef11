"""Delivers alerts in the background, each channel in its own thread."""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from functools import partial

from listings.alerts.channel import Channel, channels_for
from listings.alerts.delivery import Delivery
from listings.alerts.event_alerts import queue_reminders
from listings.alerts.listing_alerts import release_held
from listings.alerts.outbox import Outbox, recipients
from listings.alerts.rule_edits import follow_edits
from listings.config.settings import Config
from listings.config.sources import SourcesFile, contents_of
from listings.errors import UserError
from listings.store.database import reconnect

logger = logging.getLogger(__name__)

_SECONDS_BETWEEN_LOOKS = 1.0
_SECONDS_BETWEEN_REMINDERS = 30.0
_SECONDS_BETWEEN_WARNINGS = 300.0


def channels_of(file: SourcesFile) -> list[Channel]:
    """Each address once. Raises UserError for one that cannot be used."""
    channels: dict[str, list[Channel]] = {}
    for recipient in recipients(file.alerts):
        if recipient.address not in channels:
            try:
                channels[recipient.address] = channels_for(recipient)
            except UserError as error:
                location = ("alerts", recipient.rule_index, "to")
                raise file.yaml.mistake(location, str(error)) from None
    return [channel for same_key in channels.values() for channel in same_key]


class Dispatcher:
    """Between `start` and `finish`, alerts go out within seconds."""

    def __init__(self, file: SourcesFile, channels: Sequence[Channel], config: Config) -> None:
        self._rules, self._yaml = file.alerts, file.yaml
        self._first_outbox = Outbox(file.alerts, config, datetime.now(UTC))
        self._enabled = {source.id for source in file.sources if source.enabled}
        self._deliveries = [
            Delivery(
                channel, [c.target for c in channels if c.key == channel.key], config.digest_from
            )
            for channel in channels
        ]
        self._quiet_until = 0.0
        self._leaving = threading.Event()
        self._all_queued = threading.Event()
        self._threads: list[threading.Thread] = []

    def start(self) -> None:
        follow_edits(self._rules, datetime.now(UTC), with_set_aside=True)
        for delivery in self._deliveries:
            # A variable may have lost the one address that an alert had yet to reach.
            delivery.mark_done()
        if self._deliveries:
            self._start(self._keep_queueing)
        for delivery in self._deliveries:
            self._start(partial(self._keep_delivering, delivery))

    def finish(self) -> None:
        """Send what is left, and stop."""
        self._leaving.set()
        for thread in self._threads:
            thread.join()

    def send_waiting(self) -> None:
        self.start()
        self.finish()

    def _start(self, work: Callable[[], None]) -> None:
        self._threads.append(threading.Thread(target=work, daemon=True))
        self._threads[-1].start()

    def _keep_queueing(self) -> None:
        # A crawl first gets the time to see whether a deadline has moved.
        last_reminders = time.monotonic()
        while not self._leaving.wait(_SECONDS_BETWEEN_LOOKS):
            self._carefully(self._release_held)
            if time.monotonic() - last_reminders >= _SECONDS_BETWEEN_REMINDERS:
                last_reminders = time.monotonic()
                self._carefully(self._queue_reminders)
        self._carefully(self._release_held)
        self._carefully(self._queue_reminders)
        self._all_queued.set()

    def _release_held(self) -> None:
        # A crawl that began before an edit goes on queueing under the earlier rules.
        if contents_of(self._yaml.path) == self._yaml.saved:
            follow_edits(self._rules, datetime.now(UTC), with_set_aside=False)
        release_held(self._outbox())

    def _queue_reminders(self) -> None:
        queue_reminders(self._outbox(), self._enabled)

    def _outbox(self) -> Outbox:
        return self._first_outbox.at(datetime.now(UTC))

    def _keep_delivering(self, delivery: Delivery) -> None:
        while not self._all_queued.wait(_SECONDS_BETWEEN_LOOKS):
            self._carefully(partial(delivery.deliver, self._outbox()))
        self._carefully(partial(delivery.deliver, self._outbox(), is_last_chance=True))

    def _carefully(self, step: Callable[[], None]) -> None:
        """What is not sent stays in the outbox, so nothing here is worth failing a crawl for."""
        try:
            step()
        except Exception as error:
            if time.monotonic() >= self._quiet_until:
                self._quiet_until = time.monotonic() + _SECONDS_BETWEEN_WARNINGS
                logger.warning("Alerts are delayed by %s", type(error).__name__)
            logger.debug("The cause", exc_info=True)
            reconnect()
