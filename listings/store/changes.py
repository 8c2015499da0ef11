"""The log of changes, which is only ever appended to."""

from collections.abc import Sequence
from dataclasses import asdict, fields, replace
from datetime import datetime

from peewee import chunked

from listings.items import ChangeKind, Finding, News
from listings.store.database import wait_for_turn
from listings.store.models import Change


def add(news: Sequence[News], run_id: int, now: datetime) -> list[int]:
    """Their ids. From here to the end of the transaction, no other can add a change."""
    if not news:
        return []
    rows = [
        {"listing": n.listing, "event": n.event, "source": n.source, "url": n.url}
        | {"run": run_id, "at": now, **asdict(n.finding)}
        for n in news
    ]
    # Otherwise a higher id could be committed first, and a reader would resume past these.
    wait_for_turn("changes")
    for batch in chunked(rows, 500):
        Change.insert_many(batch).execute()
    return sorted(Change.select(Change.id).order_by(Change.id.desc()).limit(len(rows)).scalars())


def finding(change: Change) -> Finding:
    values = {field.name: getattr(change, field.name) for field in fields(Finding)}
    return replace(Finding(**values), kind=ChangeKind(change.kind))
