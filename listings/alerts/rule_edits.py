"""Which rule is which after sources.yaml was edited, so that unsent alerts stay with theirs."""

import json
import logging
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta
from hashlib import sha256
from typing import NamedTuple, Self

from listings.alerts.queries import alerts
from listings.config.alert_rules import AlertRule, channel_key
from listings.phrases import counted
from listings.store.database import transaction
from listings.store.models import Alert
from listings.urls import split_addresses

logger = logging.getLogger(__name__)

# For a rule that is enabled or put back. After that, its alerts are no news.
_KEPT_ASIDE_FOR = timedelta(days=7)


class StoredRule(NamedTuple):
    """What is stored of a rule. It holds no address."""

    name: str | None
    terms: str
    channels: list[str]
    enabled: bool

    @classmethod
    def of(cls, rule: AlertRule) -> Self:
        channels = [channel_key(address) for address in rule.addresses]
        return cls(rule.name and rule.name.casefold(), rule.terms, channels, rule.enabled)

    def shares_a_channel(self, other: "StoredRule") -> bool:
        return not set(self.channels).isdisjoint(other.channels)


def dump(rules: Sequence[AlertRule]) -> str:
    return json.dumps([StoredRule.of(rule) for rule in rules])


def hash_of(dumped: str) -> str:
    return sha256(dumped.encode()).hexdigest()[:12]


def load(text: str) -> list[StoredRule]:
    return [StoredRule(*values) for values in json.loads(text)]


def successors(before: Sequence[StoredRule], after: Sequence[StoredRule]) -> dict[int, int]:
    """Each earlier rule's index now: by its name, or else by everything but its addresses."""
    old, new = dict(enumerate(before)), dict(enumerate(after))
    found = {}
    for is_same in (_has_same_name, _has_same_terms_and_reader):
        for index in list(old):
            match = next((i for i, rule in new.items() if is_same(old[index], rule)), None)
            if match is not None:
                found[index] = match
                del old[index], new[match]
    newcomers = _unnamed_by_terms(new, old)
    for terms, indexes in _unnamed_by_terms(old, new).items():
        # Otherwise a rule was deleted or added too, and nothing says which.
        if len(indexes) == len(newcomers[terms]):
            found.update(zip(indexes, newcomers[terms], strict=True))
    return found


def channels_now(channel: str, before: StoredRule, after: StoredRule) -> list[str]:
    """The channel itself if the rule still has it, or else those that took its place."""
    if channel in after.channels:
        return [channel]
    gone = [key for key in before.channels if key not in after.channels]
    added = [key for key in after.channels if key not in before.channels]
    return [added[gone.index(channel)]] if len(gone) == len(added) else added


def _has_same_name(one: StoredRule, other: StoredRule) -> bool:
    return one.name is not None and one.name == other.name


def _has_same_terms_and_reader(one: StoredRule, other: StoredRule) -> bool:
    are_named_apart = one.name and other.name
    return not are_named_apart and one.terms == other.terms and one.shares_a_channel(other)


def _unnamed_by_terms(
    rules: dict[int, StoredRule], others: dict[int, StoredRule]
) -> defaultdict[str, list[int]]:
    """One that shares an address with one of the others had its filters edited instead."""
    found = defaultdict(list)
    for index, rule in rules.items():
        if rule.name is None and not any(map(rule.shares_a_channel, others.values())):
            found[rule.terms].append(index)
    return found


def follow_edits(rules: Sequence[AlertRule], now: datetime, *, with_set_aside: bool) -> None:
    """An alert goes where its rule's address went, and is set aside if no enabled rule has it."""
    dumped = dump(rules)
    current = hash_of(dumped)
    since = now - _KEPT_ASIDE_FOR if with_set_aside else None
    if not alerts.queued_under_other(current, since):
        return
    with transaction():
        alerts.save_rules(current, dumped)
        edit, copies, newly_aside = RuleEdits(rules), [], 0
        for alert in alerts.queued_under_other(current, since):
            readers = edit.by_rule(alert) or edit.by_address(alert)
            aside_at = alert.set_aside_at or now
            active = [c for c, indexes in readers.items() if any(rules[i].enabled for i in indexes)]
            newly_aside += not active and not alert.set_aside_at
            for channel, indexes in (readers or {alert.channel: []}).items():
                values = {
                    "rules": current if indexes else None,
                    "wanted_by": indexes,
                    "set_aside_at": None if channel in active else aside_at,
                }
                if channel == alert.channel:
                    alerts.update(alert.id, **values)
                else:
                    copies.append((alert, channel, values))
            if readers and alert.channel not in readers:
                alerts.delete(alert.id)
        # Last, since two rules may have swapped their addresses.
        for alert, channel, values in copies:
            alerts.copy(alert, channel, **values)
    if newly_aside:
        logger.warning(
            "%s set aside: the rule or its address was removed or disabled.",
            counted(newly_aside, "unsent alert"),
        )


class RuleEdits:
    """Answers with an alert's channels now, and for each the indexes of the rules that want it."""

    def __init__(self, rules: Sequence[AlertRule]) -> None:
        self._rules = rules
        self._after = [StoredRule.of(rule) for rule in rules]
        self._earlier: dict[str, tuple[list[StoredRule], dict[int, int]]] = {}

    def by_rule(self, alert: Alert) -> dict[str, list[int]]:
        if alert.rules is None:
            return {}
        if alert.rules not in self._earlier:
            before = load(alerts.stored_rules(alert.rules))
            self._earlier[alert.rules] = before, successors(before, self._after)
        before, new_indexes = self._earlier[alert.rules]
        found = defaultdict(list)
        for old in alert.wanted_by or ():
            if (new := new_indexes.get(old)) is not None:
                for channel in channels_now(alert.channel, before[old], self._after[new]):
                    found[channel].append(new)
        return found

    def by_address(self, alert: Alert) -> dict[str, list[int]]:
        """Schema 9 took an entry of `to` for one address, however many it held."""
        found = defaultdict(list)
        for index, rule in enumerate(self._rules):
            for entry in rule.to:
                for channel in map(channel_key, split_addresses(entry)):
                    if alert.channel in (channel, channel_key(entry)):
                        found[channel].append(index)
        return found
