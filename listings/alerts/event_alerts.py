"""Who is told of an event's change, reminded of a round, or sent a baseline's summary."""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime
from zoneinfo import ZoneInfo

from listings.alerts import messages
from listings.alerts.filters import judge_names
from listings.alerts.messages import EventInContext
from listings.alerts.outbox import Outbox, Recipient, recipients
from listings.config.alert_rules import REMINDER, AlertRule
from listings.events.dates import next_moment
from listings.events.queries import events
from listings.events.reminders import due_lead, opening_and_deadline
from listings.items import ChangeKind, EventType, News
from listings.store.models import Event


def queue_event_news(outbox: Outbox, news: News, event_id: int) -> None:
    row, kind = events.get(event_id), news.finding.kind
    if row.ended and kind is not ChangeKind.EVENT_ENDED:
        return
    subject = _in_context(row)
    sources = [source for _, source in events.sources_of([event_id])]
    is_closed_lottery = kind is ChangeKind.EVENT_ENDED and row.event_type == EventType.LOTTERY

    def is_for(rule: AlertRule) -> bool:
        is_wanted = rule.wants(kind) or (is_closed_lottery and rule.changes is None)
        return is_wanted and news.is_for(rule.covers, sources) and _allows(rule, subject)

    key = f"new event {event_id}" if kind is ChangeKind.EVENT_NEW else f"change {news.change_id}"
    outbox.post(key, messages.event_message(news.finding, subject, outbox.config.user_zone), is_for)


def queue_reminders(outbox: Outbox, enabled_sources: Collection[str]) -> None:
    reminded = [r for r in recipients(outbox.rules) if r.rule.wants(REMINDER)]
    for row in events.active() if reminded else ():
        opens, closes = opening_and_deadline(events.announcement_of(row), ZoneInfo(row.timezone))
        for verb, moment in (("Opens", opens), ("Closes", closes)):
            if moment:
                _remind(outbox, reminded, row, verb, moment, enabled_sources)


def _remind(
    outbox: Outbox,
    reminded: list[Recipient],
    row: Event,
    verb: str,
    moment: datetime,
    enabled_sources: Collection[str],
) -> None:
    by_lead = defaultdict(list)
    for recipient in reminded:
        rule = recipient.rule
        leads = rule.remind_before_open if verb == "Opens" else rule.remind_before_close
        if lead := due_lead(moment, leads, outbox.now):
            by_lead[lead].append(recipient)
    for lead, due in by_lead.items():
        subject = _in_context(row)
        sources = {s for _, s in events.sources_of([row.id]) if s in enabled_sources}
        chosen = [r for r in due if r.rule.covers(*sources) and _allows(r.rule, subject)]
        # A deadline that moves is reminded of again.
        key = f"{verb} {row.id} {moment.timestamp():.0f} {lead.total_seconds():.0f}"
        message = messages.reminder_message(verb, subject, outbox.config.user_zone)
        outbox.add(chosen, key, message, moment=moment)


def queue_summary(outbox: Outbox, source: str, run_id: int) -> None:
    rounds = [
        subject
        for subject in map(_in_context, events.active(source))
        if subject.event.event_type.is_round or subject.event.action_deadline
    ]
    rounds.sort(key=lambda subject: next_moment(subject.event, subject.zone, outbox.now))
    for recipient in recipients(outbox.rules):
        rule = recipient.rule
        if rule.wants(ChangeKind.EVENT_NEW) and rule.covers(source):
            allowed = [subject for subject in rounds if _allows(rule, subject)]
            message = messages.summary_message(source, allowed, outbox.config.user_zone)
            outbox.add([recipient], f"summary {run_id}", message)


def _in_context(row: Event) -> EventInContext:
    show = events.get(row.performance_ids[0]).title if row.performance_ids else None
    return EventInContext(events.announcement_of(row), ZoneInfo(row.timezone), row.source_url, show)


def _allows(rule: AlertRule, subject: EventInContext) -> bool:
    event = subject.event
    return judge_names(rule, event.title, subject.show, event.artist, event.venue).passes
