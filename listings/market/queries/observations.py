"""When a source's search was read, and so which days its figures can speak for."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from listings.market.figures import Interval
from listings.store import statements
from listings.store.models import Run
from listings.store.runs import RUN_TYPES

_LONGEST_RUN = timedelta(days=7)
# Naming the types keeps the database on the index of their starts.
_READING = f"""
    SELECT 1 FROM run WHERE source = ? AND processed_pages + unchanged_pages > 0
    AND run_type IN ({", ".join("?" * len(RUN_TYPES))}) {{}} LIMIT 1
"""
_STARTED = "AND started_at BETWEEN ? AND ?"
# The end of a run that was killed is only when that was noticed.
_WENT_ON = f"{_STARTED} AND finished_at >= ? AND NOT was_interrupted"


def are_observed(source: str, over: Sequence[Interval]) -> list[bool]:
    """Whether a run read a page in each. Without any such run, no gap is known."""

    def was_read(condition: str = "", *moments: datetime) -> bool:
        values = (source, *RUN_TYPES, *map(Run.started_at.db_value, moments))
        return bool(statements.run(_READING.format(condition), *values).fetchall())

    if not was_read():
        return [True] * len(over)
    return [
        was_read(_STARTED, start, end) or was_read(_WENT_ON, start - _LONGEST_RUN, start, start)
        for _, _, start, end in over
    ]
