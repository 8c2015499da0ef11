"""The outbox."""

import json
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from enum import StrEnum
from typing import Any, NamedTuple

from peewee import Case

from listings.items import RunStatus
from listings.store import past_alerts, statements
from listings.store.models import Alert, RuleSet


class State(StrEnum):
    HELD = "held"
    PENDING = "pending"
    SENT = "sent"
    # The listing's own page showed that it fails the filters, or is no news.
    DROPPED = "dropped"
    # It was no longer true when it could be sent.
    OUTDATED = "outdated"


class Waiting(NamedTuple):
    """The unsent alerts that are alike in all that says when they may go out."""

    channel: str
    rules: str | None
    wanted_by: list[int] | None
    deadline: datetime | None
    is_refused: bool
    number: int


_IS_UNSENT = Alert.state.in_([State.HELD, State.PENDING])
_IS_WAITING = _IS_UNSENT & Alert.set_aside_at.is_null()
_IS_PENDING = (Alert.state == State.PENDING) & Alert.set_aside_at.is_null()
_COPIED = (
    *("state", "title", "body", "moment", "deadline", "rank", "created_at", "sent_at", "reached"),
    *("listing", "run", "change_id", "event_id"),
)
_DEFAULTS = {"reached": "", "in_transit": "", "attempts": 0, "is_refused": False}
_MAY_BE_REPLACED = "alert.state IN ('held', 'dropped') OR alert.set_aside_at IS NOT NULL"
# These run every second, where building a query would cost more than running it.
_PENDING = "state = 'pending' AND set_aside_at IS NULL"
_FOR_TARGET = f"{_PENDING} AND channel = ? AND reached NOT LIKE ?"
_ALIKE = "channel, rules, wanted_by, deadline, is_refused"
_PAGE_TRIED_AT = "coalesce(detail_read_at, detail_failed_at, detail_gone_at)"
_READY = f"""
    SELECT alert.id FROM alert
    JOIN listing ON listing.id = alert.listing_id JOIN run ON run.id = alert.run_id
    WHERE state = 'held' AND set_aside_at IS NULL AND rules = ? AND (
        run.status != ?
        OR {_PAGE_TRIED_AT} IS NOT NULL
            AND NOT EXISTS (SELECT 1 FROM link_due WHERE listing_id = listing.id)
        OR created_at < ?
            AND listing.site NOT IN (SELECT site FROM listing WHERE detail_read_at >= ?)
    )
"""


def add(rows: Sequence[Mapping[str, Any]]) -> None:
    """One is left out if its channel was or will be sent an alert with its key."""
    complete = [_DEFAULTS | dict(row) for row in rows]
    statements.insert(Alert, complete, unique=("channel", "key"), replacing=_MAY_BE_REPLACED)


def save_rules(rules_hash: str, rules: str) -> None:
    query = "INSERT INTO rule_set (hash, rules) VALUES (?, ?) ON CONFLICT DO NOTHING"
    statements.run(query, rules_hash, rules)


def stored_rules(rules_hash: str) -> str:
    return str(RuleSet.get_by_id(rules_hash).rules)


def copy(alert: Alert, channel: str, **values: Any) -> None:
    same = {name: alert.__data__[name] for name in _COPIED}
    add([{"channel": channel, "key": alert.key, **same, **values}])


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


def ready_for_release(rules: str, stalled_since: datetime) -> list[Alert]:
    """Those held whose page was tried, or whose run has ended or read no page since then."""
    since = Alert.created_at.db_value(stalled_since)
    ids = statements.run(_READY, rules, RunStatus.RUNNING.value, since, since).fetchall()
    query = f"{statements.select_all(Alert)} WHERE id IN ({{}})"
    return [statements.load(Alert, row) for row in statements.run_for([i for (i,) in ids], query)]


def release(alert: Alert, state: State, **values: Any) -> None:
    """Inside a transaction. Another process may have released it first."""
    query = "UPDATE alert SET state = ? WHERE id = ? AND state = 'held' AND rules = ?"
    if statements.run(query, state.value, alert.id, alert.rules).rowcount:
        statements.update(Alert, alert.id, values)


def revive(channels: Collection[str], key: str) -> None:
    query = (
        "UPDATE alert SET state = 'pending', reached = '', note = NULL"
        " WHERE state = 'outdated' AND key = ? AND channel IN ({})"
    )
    statements.run_for(channels, query, key)


def any_failing_since(moment: datetime) -> bool:
    is_failing = (Alert.attempts > 0) & ~Alert.is_refused & (Alert.created_at < moment)
    return bool(Alert.select().where(_IS_PENDING, is_failing).exists())


def awaited_pages(run_id: int) -> list[int]:
    """The listings whose page has not been tried, and for which the run holds an alert."""
    query = (
        "SELECT DISTINCT listing_id FROM alert JOIN listing ON listing.id = listing_id"
        f" WHERE state = 'held' AND run_id = ? AND {_PAGE_TRIED_AT} IS NULL ORDER BY listing_id"
    )
    return [listing_id for (listing_id,) in statements.run(query, run_id).fetchall()]


def count_held(channel: str) -> int:
    query = "SELECT count(*) FROM alert WHERE state = 'held' AND channel = ?"
    return int(statements.run(f"{query} AND set_aside_at IS NULL", channel).fetchone()[0])


def pending(channel: str, target: str) -> list[Alert]:
    query = f"{statements.select_all(Alert)} WHERE {_FOR_TARGET} ORDER BY id"
    rows = statements.run(query, channel, f"%{target}%").fetchall()
    return [statements.load(Alert, row) for row in rows]


def waiting_for(channel: str, target: str) -> list[Waiting]:
    return _waiting(_FOR_TARGET, channel, f"%{target}%")


def waiting() -> list[Waiting]:
    """Held ones count, since they may be waiting for a dispatcher to follow an edit."""
    return _waiting("state IN ('held', 'pending') AND set_aside_at IS NULL")


def _waiting(condition: str, *values: object) -> list[Waiting]:
    query = f"SELECT {_ALIKE}, count(*) FROM alert WHERE {condition} GROUP BY {_ALIKE}"
    return [
        Waiting(channel, rules, json.loads(by or "[]"), Alert.deadline.python_value(at), *others)
        for channel, rules, by, at, *others in statements.run(query, *values).fetchall()
    ]


def is_crawling() -> bool:
    """Whether more alerts may be coming. Only the latest runs are looked at."""
    query = "SELECT 1 FROM run WHERE id > (SELECT max(id) FROM run) - 100 AND status = ?"
    return bool(statements.run(query, RunStatus.RUNNING.value).fetchall())


def mark_in_transit(alert_ids: Collection[int], target: str) -> None:
    changes = "attempts = attempts + 1, in_transit = replace(in_transit, ?, '') || ?"
    _update_all(alert_ids, changes, target, target)


def mark_failed(alert_ids: Collection[int], target: str, reason: str) -> None:
    _update_all(alert_ids, "in_transit = replace(in_transit, ?, ''), note = ?", target, reason)


def mark_refused(alert_ids: Collection[int]) -> None:
    _update_all(alert_ids, "is_refused = TRUE")


def mark_reached(
    alert_ids: Collection[int], target: str, sent_at: datetime | None, note: str | None
) -> None:
    """Without `sent_at`, the target needs them no longer."""
    changes = (
        "reached = reached || ?, in_transit = replace(in_transit, ?, ''),"
        " sent_at = coalesce(?, sent_at), note = ?"
    )
    _update_all(alert_ids, changes, f"{target} ", target, Alert.sent_at.db_value(sent_at), note)


def _update_all(alert_ids: Collection[int], changes: str, *values: object) -> None:
    statements.run_for(alert_ids, f"UPDATE alert SET {changes} WHERE id IN ({{}})", *values)


def mark_done(channel: str, targets: Collection[str]) -> None:
    """Those that have reached all of the channel's targets."""
    is_done = (_IS_PENDING, Alert.channel == channel, *map(Alert.reached.contains, targets))
    if Alert.select().where(*is_done).exists():
        state = Case(None, [(Alert.sent_at.is_null(), State.OUTDATED.value)], State.SENT.value)
        Alert.update(state=state, reached="", rank=None).where(*is_done).execute()


def count_waiting() -> int:
    return int(Alert.select().where(_IS_WAITING).count())


def exists(channel: str, key: str) -> bool:
    is_told = Alert.state.in_([State.HELD, State.PENDING, State.SENT])
    return bool(Alert.select().where(Alert.channel == channel, Alert.key == key, is_told).exists())


def about(listing_id: int | None, event_id: int | None) -> list[Alert]:
    subject = Alert.listing == listing_id if listing_id else Alert.event_id == event_id
    query = Alert.select().where(subject, Alert.state != State.DROPPED).order_by(Alert.id)
    return [*(past_alerts.of(listing_id) if listing_id else ()), *query]
