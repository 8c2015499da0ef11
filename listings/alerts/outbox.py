"""Putting a message into the outbox, once for each channel whose rule wants it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from listings.alert_rules import AlertRule, channel_key
from listings.alerts.messages import Message
from listings.config import Config
from listings.store import alerts
from listings.store.alerts import State


@dataclass(frozen=True)
class Recipient:
    address: str
    # "2.1" is the first address of the second rule.
    position: str
    rule: AlertRule


def recipients(rules: Sequence[AlertRule]) -> Iterator[Recipient]:
    for number, rule in enumerate(rules, start=1):
        for index, address in enumerate(rule.to, start=1):
            yield Recipient(address, f"{number}.{index}", rule)


@dataclass(frozen=True)
class Outbox:
    rules: Sequence[AlertRule]
    config: Config
    now: datetime

    def post(self, key: str, message: Message, is_for: Callable[[AlertRule], bool]) -> None:
        for recipient in recipients(self.rules):
            if is_for(recipient.rule):
                self.add(recipient, key, message)

    def hold(self, recipient: Recipient, key: str, listing_id: int, run_id: int) -> None:
        """What it says, if anything, is decided when it is released."""
        self.add(recipient, key, Message("", ""), state=State.HELD, listing=listing_id, run=run_id)

    def add(self, recipient: Recipient, key: str, message: Message, **values: Any) -> None:
        alerts.add(
            channel_key(recipient.address),
            key,
            position=recipient.position,
            title=message.title,
            body=message.body,
            created_at=self.now,
            **{"state": State.PENDING, **values},
        )
