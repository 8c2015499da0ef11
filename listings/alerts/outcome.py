"""What a rule makes of a change: a message, or the reasons for none."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from listings.alerts.filters import Failure
from listings.alerts.messages import Message
from listings.config.alert_rules import AlertRule


@dataclass(frozen=True)
class RuleOutcome:
    message: Message | None = None
    # Each names a key of the rule, or what else keeps it silent.
    reasons: tuple[Failure, ...] = ()


def silent(key: str, reason: str) -> RuleOutcome:
    return RuleOutcome(reasons=(Failure(key, reason),))


def not_listed(kind: str) -> RuleOutcome:
    return silent("changes", f"the rule does not ask for {kind}")


def best_message(
    rules: Sequence[AlertRule], decide: Callable[[AlertRule], RuleOutcome]
) -> Message | None:
    """For rules that share a channel: that of the one which leaves the least unknown."""
    messages = filter(None, (decide(rule).message for rule in rules))
    return min(messages, key=lambda message: message.rank, default=None)
