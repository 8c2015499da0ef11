"""Queueing the alerts for a listing's change, and holding back those that it is too early for."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import timedelta

from listings.alert_rules import AlertRule, channel_key
from listings.alerts.outbox import Outbox, Recipient, recipients
from listings.alerts.subject import Subject
from listings.items import ChangeKind, News, RunStatus
from listings.store import alerts, lookalikes
from listings.store.alerts import State
from listings.store.models import Alert

# For the page of a new listing. It matters only if the run hangs.
_LONGEST_HOLD = timedelta(minutes=10)


def queue_listing_news(outbox: Outbox, news: News, listing_id: int, run_id: int) -> None:
    subject, kind = Subject(listing_id, outbox.now), news.finding.kind
    followers = (r for r in recipients(outbox.rules) if news.is_for(r.rule.covers, subject.sources))
    for same_channel in _by_channel(followers).values():
        recipient, rules = same_channel[0], [recipient.rule for recipient in same_channel]
        if kind not in (ChangeKind.NEW, ChangeKind.RELISTED):
            if message := subject.change_message(news.finding, rules):
                outbox.add(recipient, f"change {news.change_id}", message)
            continue
        # One key for both kinds, so that the user hears once.
        key = f"new listing {listing_id}"
        if kind is ChangeKind.NEW and subject.is_too_early_for(rules):
            outbox.hold(recipient, key, listing_id, run_id)
        elif message := subject.introduction(rules):
            outbox.add(recipient, key, message)


def release_held(outbox: Outbox) -> None:
    channels = _by_channel(recipients(outbox.rules))
    for alert in alerts.held():
        if alert.channel in channels and _is_ready(alert, outbox):
            assert alert.listing
            subject = Subject(alert.listing.id, outbox.now)
            rules = [r.rule for r in channels[alert.channel] if r.rule.covers(*subject.sources)]
            _release(alert, subject, rules)


def _by_channel(chosen: Iterable[Recipient]) -> dict[str, list[Recipient]]:
    found = defaultdict(list)
    for recipient in chosen:
        found[channel_key(recipient.address)].append(recipient)
    return found


def _is_ready(alert: Alert, outbox: Outbox) -> bool:
    assert alert.listing
    assert alert.run
    if alert.run.status != RunStatus.RUNNING or outbox.now - alert.created_at > _LONGEST_HOLD:
        return True
    row = alert.listing
    was_tried = bool(row.detail_read_at or row.detail_failed_at or row.detail_gone_at)
    return was_tried and not lookalikes.is_due(row.id)


def _release(alert: Alert, subject: Subject, rules: list[AlertRule]) -> None:
    if message := subject.introduction(rules):
        alerts.release(alert.id, State.PENDING, message.title, message.body)
    else:
        alerts.release(alert.id, State.DROPPED, "", "")
