"""The outbox."""

from collections.abc import Collection
from datetime import datetime
from enum import StrEnum
from typing import Any

from listings.store.models import Alert


class State(StrEnum):
    HELD = "held"
    PENDING = "pending"
    SENT = "sent"
    # The listing's own page showed that it fails the filters, or is no news.
    DROPPED = "dropped"


_IS_UNSENT = Alert.state.in_([State.HELD, State.PENDING])
_IS_WAITING = _IS_UNSENT & Alert.set_aside_at.is_null()
_IS_PENDING = (Alert.state == State.PENDING) & Alert.set_aside_at.is_null()
_COPIED = ("state", "title", "body", "moment", "created_at", "reached", "listing", "run")


def add(channel: str, key: str, **values: Any) -> None:
    """Nothing happens if the channel was or will be sent an alert with this key."""
    Alert.insert(channel=channel, key=key, **values).on_conflict(
        conflict_target=[Alert.channel, Alert.key],
        update=values,
        where=Alert.state.in_([State.HELD, State.DROPPED]) | Alert.set_aside_at.is_null(False),
    ).execute()


def copy(alert: Alert, channel: str, **values: Any) -> None:
    add(channel, alert.key, **{name: getattr(alert, name) for name in _COPIED}, **values)


def update(alert_id: int, **values: Any) -> None:
    Alert.update(**values).where(Alert.id == alert_id, _IS_UNSENT).execute()


def delete(alert_id: int) -> None:
    Alert.delete().where(Alert.id == alert_id, _IS_UNSENT).execute()


def withdraw(key: str) -> None:
    """From the channels that have not had it."""
    Alert.delete().where(_IS_UNSENT, Alert.key == key, Alert.reached == "").execute()


def queued_under_other(rules: str, set_aside_since: datetime | None) -> list[Alert]:
    """The waiting alerts, and those set aside since then, that know other rules than these."""
    chosen = _IS_WAITING
    if set_aside_since:
        chosen |= _IS_UNSENT & (Alert.set_aside_at >= set_aside_since)
    query = Alert.select().where(chosen, Alert.rules.is_null() | (Alert.rules != rules))
    return list(query.order_by(Alert.id))


def held(rules: str) -> list[Alert]:
    return list(Alert.select().where(_IS_WAITING, Alert.state == State.HELD, Alert.rules == rules))


def release(alert: Alert, title: str, body: str, wanted_by: list[int]) -> None:
    values = {"state": State.PENDING} if wanted_by else {"state": State.DROPPED, "rules": None}
    query = Alert.update(title=title, body=body, wanted_by=wanted_by, **values)
    query.where(
        Alert.id == alert.id, Alert.state == State.HELD, Alert.rules == alert.rules
    ).execute()


def pending(channel: str, target: str, limit: int) -> list[Alert]:
    """Those that failed most come last, so that one the service rejects holds up no other."""
    query = Alert.select().where(
        _IS_PENDING, Alert.channel == channel, ~Alert.reached.contains(target)
    )
    return list(query.order_by(Alert.attempts, Alert.id).limit(limit))


def any_failing_since(moment: datetime) -> bool:
    return bool(
        Alert.select().where(_IS_PENDING, Alert.attempts > 0, Alert.created_at < moment).exists()
    )


def any_waiting() -> bool:
    """Held ones count, since they may be waiting for a dispatcher to follow an edit."""
    return bool(Alert.select().where(_IS_WAITING).exists())


def mark_reached(alert_ids: Collection[int], target: str) -> None:
    Alert.update(reached=Alert.reached.concat(f"{target} ")).where(
        Alert.id.in_(alert_ids)
    ).execute()


def mark_sent(channel: str, targets: Collection[str], now: datetime) -> None:
    """Those that have reached all of the channel's targets."""
    is_done = (_IS_PENDING, Alert.channel == channel, *map(Alert.reached.contains, targets))
    if Alert.select().where(*is_done).exists():
        Alert.update(state=State.SENT, sent_at=now, rules=None).where(*is_done).execute()


def count_attempt(alert_ids: Collection[int]) -> None:
    Alert.update(attempts=Alert.attempts + 1).where(Alert.id.in_(alert_ids)).execute()


def count_waiting() -> int:
    return int(Alert.select().where(_IS_WAITING).count())
