"""What crawls have stored and no feed has had yet, so that a kill or a full disk loses no row."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from listings.store import statements
from listings.store.database import transaction
from listings.store.locks import Lock, is_held
from listings.store.models import FeedBacklog

# By the id of a listing or an event, the kinds of its changes.
Touched = Mapping[int, Sequence[str]]


@dataclass
class Rows:
    listings: dict[int, list[str]] = field(default_factory=dict)
    events: dict[int, list[str]] = field(default_factory=dict)


class Backlog:
    """One crawl's share. It belongs to whoever comes next once that crawl's lock is free."""

    def __init__(self, *, has_feed: bool, has_all_read: bool) -> None:
        self._has_feed = has_feed
        # Whether what was read gets a row even if it is unchanged.
        self.has_all_read = has_all_read
        # The lowest free number, since each name of a lock leaves a file behind.
        locks = ((number, Lock(_lock_name(number))) for number in count())
        self._number, self._lock = next(pair for pair in locks if pair[1].try_acquire())
        self._is_own = FeedBacklog.writer == self._number
        with transaction():
            FeedBacklog.update(writer=None).where(self._is_own).execute()

    def add(self, source: str, listings: Touched, events: Touched) -> None:
        """In the transaction that stores them."""
        shared = {"source": source, "writer": self._number, "is_for_feed": self._has_feed}
        rows = [
            shared | {"listing_id": None, "event_id": None, column: subject, "kind": kind}
            for column, touched in (("listing_id", listings), ("event_id", events))
            for subject, kinds in touched.items()
            for kind in kinds or (None,)
        ]
        statements.insert(FeedBacklog, rows)

    def take(self, sources: Collection[str]) -> Rows:
        """Its own rows, and those that ended crawls of these sources have left."""
        with transaction():
            left: Any = FeedBacklog.select(FeedBacklog.writer, FeedBacklog.source).distinct()
            for writer, source in list(left.tuples()):
                if source in sources and (writer is None or not is_held(_lock_name(writer))):
                    self._take_over(writer, source)
        rows = Rows()
        own: Any = FeedBacklog.select(
            FeedBacklog.listing_id, FeedBacklog.event_id, FeedBacklog.kind
        )
        for listing_id, event_id, kind in own.where(self._is_own).order_by(FeedBacklog.id).tuples():
            by_id = rows.listings if listing_id else rows.events
            by_id.setdefault(listing_id or event_id, []).extend([kind] if kind else [])
        return rows

    def clear(self, *, except_for: Collection[str]) -> None:
        """Once the feeds are written."""
        with transaction():
            done = FeedBacklog.source.not_in(list(except_for))
            FeedBacklog.delete().where(self._is_own, done).execute()

    def close(self) -> None:
        self._lock.release()

    def _take_over(self, writer: int | None, source: str) -> None:
        query = FeedBacklog.update(writer=self._number)
        query = query.where(FeedBacklog.writer == writer, FeedBacklog.source == source)
        (query if self._has_feed else query.where(~FeedBacklog.is_for_feed)).execute()


def _lock_name(number: int) -> str:
    return f"feed writer {number}"
