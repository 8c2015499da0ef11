"""A crawl that ends without a run record stays due, and would be started again every second."""

import logging
import time
from collections.abc import Collection, Sequence

from listings.scheduling.agenda import Task
from listings.store import runs

logger = logging.getLogger(__name__)

_SECONDS_BEFORE_ANOTHER_TRY = 60


class FalseStarts:
    def __init__(self) -> None:
        self._last_run_at_start: dict[str, int | None] = {}
        self._not_before: dict[str, float] = {}

    def note_start(self, task: Task) -> None:
        self._last_run_at_start[task.name] = _last_run(task)

    def without(self, due: Sequence[Task], active: Collection[Task]) -> list[Task]:
        busy, now = {task.name for task in active}, time.monotonic()
        waiting = [task for task in due if task.name not in busy]
        started = self._last_run_at_start
        ended = {name: started.pop(name) for name in started.keys() - busy}
        for task in waiting:
            if task.name in ended and ended[task.name] == _last_run(task):
                self._not_before[task.name] = now + _SECONDS_BEFORE_ANOTHER_TRY
                logger.warning(
                    "%s ended without a run in this database, and is tried again in a minute. "
                    "Its site may have been busy. If that goes on, see its log, and check that "
                    "it uses the same database.",
                    task.name,
                )
        return [task for task in waiting if self._not_before.get(task.name, now) <= now]


def _last_run(task: Task) -> int | None:
    run = runs.latest(task.source, task.job)
    return run.id if run else None
