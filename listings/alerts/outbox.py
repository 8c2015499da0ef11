"""Putting a message into the outbox, once for each channel whose rule wants it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from typing import Any

from listings.alerts import rule_edits
from listings.alerts.messages import Message
from listings.alerts.queries import alerts
from listings.alerts.queries.alerts import State, Waiting
from listings.config.alert_rules import AlertRule, channel_key
from listings.config.settings import Config
from listings.store.models import Alert


@dataclass(frozen=True)
class Recipient:
    address: str
    rule: AlertRule
    rule_index: int

    @property
    def label(self) -> str:
        """As in "alert 2.1", the first address of the second rule."""
        number = self.rule.addresses.index(self.address) + 1
        label = label_of(self.rule, self.rule_index)
        if self.rule.name is None:
            return f"{label}.{number}"
        return label + f", address {number}" * (len(self.rule.addresses) > 1)


def label_of(rule: AlertRule, index: int) -> str:
    return f"alert {repr(rule.name) if rule.name else index + 1}"


def recipients(rules: Sequence[AlertRule]) -> Iterator[Recipient]:
    for index, rule in enumerate(rules):
        for address in rule.addresses if rule.enabled else ():
            yield Recipient(address, rule, index)


def by_channel(chosen: Iterable[Recipient]) -> dict[str, list[Recipient]]:
    found = defaultdict(list)
    for recipient in chosen:
        found[channel_key(recipient.address)].append(recipient)
    return found


@dataclass(frozen=True)
class Outbox:
    rules: Sequence[AlertRule]
    config: Config
    now: datetime

    @cached_property
    def channels(self) -> dict[str, list[Recipient]]:
        return by_channel(recipients(self.rules))

    @cached_property
    def rules_hash(self) -> str:
        return rule_edits.hash_of(self._stored_rules)

    @cached_property
    def _stored_rules(self) -> str:
        return rule_edits.dump(self.rules)

    @cached_property
    def has_quiet_hours(self) -> bool:
        return any(rule.quiet_hours for rule in self.rules)

    def at(self, now: datetime) -> "Outbox":
        """It keeps what was worked out from the rules."""
        later = replace(self, now=now)
        vars(later).update(channels=self.channels, _stored_rules=self._stored_rules)
        return later

    def rules_of(self, queued: Sequence[Alert | Waiting]) -> list[AlertRule]:
        """Those that want alerts of one channel. Until they have followed an edit, all of its."""
        same_channel = self.channels.get(queued[0].channel, [])
        if any(alert.rules != self.rules_hash for alert in queued):
            return [recipient.rule for recipient in same_channel]
        indexes = {index for alert in queued for index in alert.wanted_by or ()}
        return [r.rule for r in same_channel if r.rule_index in indexes]

    def post(
        self, key: str, message: Message, is_for: Callable[[AlertRule], bool], **values: Any
    ) -> None:
        self.add([r for r in recipients(self.rules) if is_for(r.rule)], key, message, **values)

    def add(self, chosen: Iterable[Recipient], key: str, message: Message, **values: Any) -> None:
        self.add_each([(same, message) for same in by_channel(chosen).values()], key, **values)

    def add_each(
        self, messages: Sequence[tuple[list[Recipient], Message]], key: str, **values: Any
    ) -> None:
        """Each message is for the recipients of one channel."""
        if not messages:
            return
        alerts.save_rules(self.rules_hash, self._stored_rules)
        common = {"key": key, "rules": self.rules_hash, "state": State.PENDING}
        values = common | {"created_at": self.now, "set_aside_at": None} | values
        alerts.add(
            [
                {"channel": channel_key(same[0].address), **self.columns(same, message), **values}
                for same, message in messages
            ]
        )

    @staticmethod
    def columns(same_channel: list[Recipient], message: Message) -> dict[str, Any]:
        wanted_by = [recipient.rule_index for recipient in same_channel]
        texts = {"title": message.title, "body": message.body}
        return texts | {"rank": message.rank or None, "wanted_by": wanted_by}
