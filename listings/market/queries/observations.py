"""When a source's search was read, and so which days its figures can speak for."""

from collections.abc import Sequence
from datetime import timedelta

from listings.market.figures import Interval
from listings.store.models import Run
from listings.store.runs import RUN_TYPES

_LONGEST_RUN = timedelta(days=7)


def are_observed(source: str, over: Sequence[Interval]) -> list[bool]:
    """Whether a run read a page in each. Without any such run, no gap is known."""
    reading = Run.select(Run.started_at).where(
        Run.source == source, Run.processed_pages + Run.unchanged_pages > 0
    )
    if not reading.exists():
        return [True] * len(over)
    # Naming the types keeps the database on the index of their starts.
    reading = reading.where(Run.run_type.in_(RUN_TYPES))
    return [
        reading.where(Run.started_at.between(interval.start, interval.end)).exists()
        or reading.where(
            Run.started_at.between(interval.start - _LONGEST_RUN, interval.start),
            Run.finished_at >= interval.start,
            ~Run.was_interrupted,
        ).exists()
        for interval in over
    ]
