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


def add(channel: str, key: str, **values: Any) -> None:
    """Nothing happens if the channel was or will be sent an alert with this key."""
    Alert.insert(channel=channel, key=key, **values).on_conflict(
        conflict_target=[Alert.channel, Alert.key],
        update=values,
        where=Alert.state.in_([State.HELD, State.DROPPED]),
    ).execute()


def held() -> list[Alert]:
    return list(Alert.select().where(Alert.state == State.HELD))


def release(alert_id: int, state: State, title: str, body: str) -> None:
    still_held = (Alert.id == alert_id) & (Alert.state == State.HELD)
    Alert.update(state=state, title=title, body=body).where(still_held).execute()


def pending(channel: str, limit: int) -> list[Alert]:
    """Those that failed most come last, so that one the service rejects holds up no other."""
    query = Alert.select().where(Alert.state == State.PENDING, Alert.channel == channel)
    return list(query.order_by(Alert.attempts, Alert.id).limit(limit))


def any_pending() -> bool:
    return bool(Alert.select().where(Alert.state == State.PENDING).exists())


def mark_sent(alert_ids: Collection[int], now: datetime) -> None:
    Alert.update(state=State.SENT, sent_at=now).where(Alert.id.in_(alert_ids)).execute()


def count_attempt(alert_ids: Collection[int]) -> None:
    Alert.update(attempts=Alert.attempts + 1).where(Alert.id.in_(alert_ids)).execute()


def count_waiting(channel: str | None = None) -> int:
    query = Alert.select().where(Alert.state.in_([State.HELD, State.PENDING]))
    return int((query if channel is None else query.where(Alert.channel == channel)).count())


def redirect(position: str, channel: str, current_channels: Collection[str]) -> None:
    """Hand the unsent alerts of an address that was edited to the new one in its place."""
    if not Alert.select().where(Alert.channel == channel).exists():
        orphans = Alert.select(Alert.id, Alert.key).where(
            Alert.state.in_([State.HELD, State.PENDING]),
            Alert.position == position,
            Alert.channel.not_in(current_channels),
        )
        for alert in {orphan.key: orphan for orphan in orphans}.values():
            Alert.update(channel=channel).where(Alert.id == alert.id).execute()
