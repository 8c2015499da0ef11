"""Whether the feeds and the stored history add up."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from benchmarks.hunt.record import Record
from benchmarks.hunt.world import HOUR


@dataclass(frozen=True)
class FeedCheck:
    changes: int = 0
    missing: int = 0
    # Named by the feeds more often than they happened.
    surplus: int = 0


def check_feeds(
    changes: Iterable[Mapping[str, Any]], fed: Counter[tuple[int, str]], runs: Sequence[datetime]
) -> FeedCheck:
    """`runs` are the starts of those that ended. One row may also stand for a killed one's."""
    ends = [start + HOUR / 2 for start in runs]
    due_in: dict[tuple[int, str], list[int]] = defaultdict(list)
    for change in changes:
        at = datetime.fromisoformat(change["at"])
        due_in[change["listing_id"], change["kind"]].append(bisect_right(ends, at))
    return FeedCheck(
        changes=sum(map(len, due_in.values())),
        missing=sum(max(len(set(due)) - fed[key], 0) for key, due in due_in.items()),
        surplus=sum(max(count - len(due_in.get(key, ())), 0) for key, count in fed.items()),
    )


def prices_lost(record: Record, histories: Mapping[str, Set[float]]) -> int:
    """The rents that a search showed at a run, and that their advert's history lacks."""
    shown = {pair for tick in record.ticks for pair in (tick.shown or {}).items()}
    return sum(rent not in histories.get(flat, ()) for flat, rent in shown)
