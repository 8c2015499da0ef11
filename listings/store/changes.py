"""The log of changes, which is only ever appended to."""

from dataclasses import asdict, fields, replace
from datetime import datetime

from listings.items import ChangeKind, Finding
from listings.store.models import Change


def add(finding: Finding, *, run: int, source: str, url: str, at: datetime, **subject: int) -> None:
    """`subject` is `listing=` or `event=`, with its id."""
    Change.insert(run=run, source=source, url=url, at=at, **subject, **asdict(finding)).execute()


def finding(change: Change) -> Finding:
    values = {field.name: getattr(change, field.name) for field in fields(Finding)}
    return replace(Finding(**values), kind=ChangeKind(change.kind))
