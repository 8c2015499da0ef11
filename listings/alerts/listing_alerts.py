"""Who is told of a listing's change."""

from collections import defaultdict
from dataclasses import replace
from datetime import datetime, timedelta

from listings.alert_rules import AlertRule, Filters
from listings.alerts.messages import listing_message
from listings.alerts.outbox import Outbox, Recipient, recipients
from listings.items import Advert, ChangeKind, Finding, News, RunStatus
from listings.rules.alert_filter import Judgement, judge
from listings.store import alerts, listings, sightings
from listings.store.alerts import State
from listings.store.browse import marks
from listings.store.models import Alert

# For the page of a new listing, on which a filter depends. It matters only if the run hangs.
_LONGEST_HOLD = timedelta(minutes=10)


def queue_listing_news(outbox: Outbox, news: News, listing_id: int, run_id: int) -> None:
    if marks.of([listing_id]).get(listing_id) == "hidden":
        return
    row = listings.get(listing_id)
    advert, is_complete = listings.advert_of(row), row.detail_read_at is not None
    sources = sightings.cards([listing_id])[listing_id]
    finding = news.finding
    wanted: dict[str, list[tuple[Recipient, Judgement]]] = defaultdict(list)
    for recipient in recipients(outbox.rules):
        rule = recipient.rule
        judgement = judge(rule, advert, is_complete=is_complete)
        if judgement.passes and news.is_for(rule.covers, sources) and _wants(rule, finding, advert):
            wanted[recipient.address].append((recipient, judgement))

    is_new = finding.kind is ChangeKind.NEW
    key = f"new listing {listing_id}" if is_new else f"change {news.change_id}"
    for passed in wanted.values():
        recipient, judgement = min(passed, key=lambda pair: len(pair[1].unknown))
        message = listing_message(finding, advert, judgement.unknown)
        if is_new and judgement.unknown and not is_complete:
            # The card does not say what a filter asks, and the page is about to be read.
            filters = [recipient.rule.filters for recipient, _ in passed]
            held = {"state": State.HELD, "filters": filters, "listing": listing_id, "run": run_id}
            outbox.add(recipient, key, message, **held)
        else:
            outbox.add(recipient, key, message)


def release_held(now: datetime) -> None:
    for alert in alerts.held():
        if _is_ready(alert, now):
            _release(alert)


def _wants(rule: AlertRule, finding: Finding, advert: Advert) -> bool:
    if finding.kind is not ChangeKind.PRICE_DROP:
        return rule.wants(finding.kind)
    was_too_dear = not judge(rule, replace(advert, price=finding.old), is_complete=False).passes
    if was_too_dear and (rule.wants(ChangeKind.NEW) or rule.wants(finding.kind)):
        return True
    percent = (finding.old - finding.new) / finding.old * 100
    return rule.wants(finding.kind) and percent >= (rule.min_drop_percent or 0)


def _is_ready(alert: Alert, now: datetime) -> bool:
    assert alert.listing
    assert alert.run
    row = alert.listing
    was_tried = bool(row.detail_read_at or row.detail_failed_at or row.detail_gone_at)
    return (
        was_tried or alert.run.status != RunStatus.RUNNING or now - alert.created_at > _LONGEST_HOLD
    )


def _release(alert: Alert) -> None:
    assert alert.listing
    advert, is_complete = listings.advert_of(alert.listing), bool(alert.listing.detail_read_at)
    judgements = (
        judge(Filters.model_validate(f), advert, is_complete=is_complete)
        for f in alert.filters or ()
    )
    passed = next((judgement for judgement in judgements if judgement.passes), None)
    message = listing_message(Finding(ChangeKind.NEW), advert, passed.unknown if passed else ())
    alerts.release(
        alert.id, State.PENDING if passed else State.DROPPED, message.title, message.body
    )
