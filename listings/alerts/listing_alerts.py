"""Queueing the alerts for a listing's change, and holding back those that it is too early for."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta

from listings.alerts.listing_news import ListingNews, key_of
from listings.alerts.messages import Message
from listings.alerts.outbox import Outbox, Recipient
from listings.alerts.queries import alerts, history
from listings.alerts.queries.alerts import State
from listings.items import ChangeKind, Finding, News
from listings.store import past_alerts
from listings.store.database import transaction
from listings.store.models import Alert

# For a run that has stopped reading pages, and has not ended.
_LONGEST_STALL = timedelta(minutes=10)
# What it says, if anything, is decided when it is released.
_UNWRITTEN = Message("", "")


def queue_listing_news(outbox: Outbox, news: News, listing_id: int, run_id: int) -> None:
    listing, finding = ListingNews(listing_id, outbox.now), news.finding
    held, ready = [], []
    for same_channel in outbox.channels.values():
        followers = [r for r in same_channel if news.is_for(r.rule.covers, listing.sources)]
        rules = [recipient.rule for recipient in followers]
        if rules and (news.awaits_page or listing.is_too_early_for(rules, finding)):
            held.append((followers, _UNWRITTEN))
        elif found := _written(followers, listing, finding):
            ready.append(found)
    key = key_of(finding.kind, listing_id, news.change_id)
    subject = {"listing": listing_id, "change_id": news.change_id}
    outbox.add_each(held, key, state=State.HELD, run=run_id, **subject)
    outbox.add_each(ready, key, **subject)
    if finding.kind in (ChangeKind.RETURNED, ChangeKind.BACK_IN_SEARCH):
        past_alerts.bring_back(listing_id)
        # It may have been away just when its first alert could be sent.
        alerts.revive(outbox.channels, key_of(ChangeKind.NEW, listing_id, None))


def release_held(outbox: Outbox) -> None:
    """Those held under other rules wait until they have followed the edit."""
    by_news = defaultdict(list)
    for alert in alerts.ready_for_release(outbox.rules_hash, outbox.now - _LONGEST_STALL):
        by_news[alert.listing_id, alert.key].append(alert)
    # In one commit, so that they are sent together.
    if by_news:
        with transaction():
            for same_news in by_news.values():
                _release(same_news, outbox)


def _release(same_news: Sequence[Alert], outbox: Outbox) -> None:
    first = same_news[0]
    assert first.listing_id
    listing, change = ListingNews(first.listing_id, outbox.now), history.get(first.change_id)
    finding = history.finding_of(change) if change else Finding(ChangeKind.NEW)
    for alert in same_news:
        followers = [r for r in outbox.channels[alert.channel] if r.rule.covers(*listing.sources)]
        if found := _written(followers, listing, finding):
            alerts.release(alert, State.PENDING, **outbox.columns(*found))
        else:
            alerts.release(alert, State.DROPPED)


def _written(
    followers: Sequence[Recipient], listing: ListingNews, finding: Finding
) -> tuple[list[Recipient], Message] | None:
    """Those who want it, and the message of the rule that leaves the least unknown."""
    wanted = [(r, m) for r in followers if (m := listing.outcome(r.rule, finding).message)]
    if not wanted:
        return None
    return [r for r, _ in wanted], min((m for _, m in wanted), key=lambda message: message.rank)
