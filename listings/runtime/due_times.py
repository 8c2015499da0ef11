"""When a source's jobs are due, as its past runs tell."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import Enum, auto

from listings.items import DISCOVERY, LONG_AGO

# So many failures reach the longest back-off from the shortest interval.
RUNS_THAT_MATTER = 20
# A crontab line starts a little earlier or later each time.
_EARLY_SHARE, _MOST_EARLY = 0.1, timedelta(minutes=15)
# While no site answers: how often to try, until it has lasted how long.
_TRIES_WHILE_OFFLINE = (
    (timedelta(minutes=1), timedelta(hours=1)),
    (timedelta(minutes=5), timedelta(days=1)),
)


class Ending(Enum):
    NOT_YET = auto()
    SOUND = auto()
    # It had nothing to ask, and so says nothing about the site.
    IDLE = auto()
    # Failed or blocked.
    TROUBLED = auto()
    # No site answers, so the fault may be our own network's.
    OFFLINE = auto()
    STOPPED = auto()
    KILLED = auto()


@dataclass(frozen=True, slots=True)
class PastRun:
    job: str
    started_at: datetime
    ending: Ending


@dataclass(frozen=True)
class Schedule:
    intervals: Mapping[str, timedelta]
    max_back_off: timedelta
    # Newest first: at least each job's last run, and every run since the last sound one.
    runs: Sequence[PastRun]
    now: datetime
    # What the site asked for with Retry-After.
    quiet_until: datetime | None = None
    # Since when no site has answered. None under a budget, which quick retries would spend.
    offline_since: datetime | None = None

    def due_at(self, job: str) -> datetime:
        """One moment for each job, so that downtime leaves no slots to catch up on."""
        last = self.last(job)
        cut_short = (Ending.STOPPED, Ending.KILLED, Ending.OFFLINE)
        is_unfinished = last is None or last.ending in cut_short
        regular = LONG_AGO if is_unfinished else self._after(last, self.intervals[job])
        return max(regular, self.backs_off_until)

    def is_due(self, job: str) -> bool:
        return self.due_at(job) <= self.now

    def to_start(self, running: Collection[str]) -> list[str]:
        """Discovery goes first, though not twice in a row before a job that is waiting."""
        due = [job for job in self.intervals if job not in running and self.is_due(job)]
        last = self.last(DISCOVERY)
        if DISCOVERY in running:
            return []
        if DISCOVERY not in due:
            return due
        if last is None or last.ending is not Ending.SOUND:
            return [DISCOVERY]
        return [job for job in due if job == DISCOVERY or self.due_at(job) < last.started_at]

    def last(self, job: str) -> PastRun | None:
        return next((run for run in self.runs if run.job == job), None)

    @property
    def backs_off_until(self) -> datetime:
        """Each failure in a row doubles discovery's interval, for all of the source's jobs."""
        until = LONG_AGO
        if self.quiet_until and self.quiet_until - self.now <= self.max_back_off:
            until = self.quiet_until
        telling = (run for run in self.runs if run.ending not in (Ending.IDLE, Ending.NOT_YET))
        if (last := next(telling, None)) and last.ending is Ending.OFFLINE:
            return max(until, self._after(last, self._wait_while_offline()))
        if failures := self._failures():
            doubled = min(self.intervals[DISCOVERY], self.max_back_off) * 2 ** len(failures)
            until = max(until, self._after(failures[0], min(doubled, self.max_back_off)))
        return until

    def _wait_while_offline(self) -> timedelta:
        usual = min(self.intervals[DISCOVERY], self.max_back_off)
        for wait, within in _TRIES_WHILE_OFFLINE:
            if self.offline_since and self.now - self.offline_since < within:
                return min(wait, usual)
        return usual

    def _failures(self) -> list[PastRun]:
        failures = []
        for run in self.runs[:RUNS_THAT_MATTER]:
            if run.ending is Ending.SOUND:
                break
            if run.ending in (Ending.TROUBLED, Ending.KILLED):
                failures.append(run)
        # One kill is bad luck. More may be a page that exhausts the memory.
        return [] if [run.ending for run in failures] == [Ending.KILLED] else failures

    def _after(self, run: PastRun | None, interval: timedelta) -> datetime:
        # A start far in the future was recorded by a clock that has since been put right.
        if run is None or run.started_at - self.now > interval:
            return LONG_AGO
        return run.started_at + interval - min(interval * _EARLY_SHARE, _MOST_EARLY)
