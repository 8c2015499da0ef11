"""The log of changes, which is only ever appended to."""

from dataclasses import asdict, fields, replace
from datetime import datetime

from listings.items import ChangeKind, Finding, News
from listings.store.models import Change


def add(news: News, run_id: int, now: datetime) -> int:
    subject = {"listing": news.listing, "event": news.event, "source": news.source, "url": news.url}
    return Change.create(run=run_id, at=now, **subject, **asdict(news.finding)).id


def finding(change: Change) -> Finding:
    values = {field.name: getattr(change, field.name) for field in fields(Finding)}
    return replace(Finding(**values), kind=ChangeKind(change.kind))
