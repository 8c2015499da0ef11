"""Judges the alerts by the record.

An alert is true if it is the first on its channel to tell of an event that has happened to a flat
of a watched search, with a rent that the flat has had since. Any other is repeated, if such an
event was told before, or else false. An event is observable if a crawler that read the whole
search at every tick would have seen both sides of it.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice

from benchmarks.hunt.receiver import Alert
from benchmarks.hunt.record import Event, Kind, Record, Tick

# What an alert on each channel may tell of.
_TELLS = {
    "new": (Kind.NEW, Kind.CUT_IN, Kind.RENEWAL, Kind.DRIFT_IN),
    "cut": (Kind.CUT, Kind.CUT_IN),
    "rise": (Kind.RISE,),
    "removal": (Kind.REMOVAL,),
}
# A rent that was restated by the week comes back rounded.
_TOLERANCE = 0.005


@dataclass(frozen=True)
class Outcome:
    """Of an event that was owed an alert."""

    event: Event
    told_at: datetime | None
    is_observable: bool
    # The hours between the first tick after it, and the first that could have shown it.
    hours_hidden: float

    @property
    def delay(self) -> float:
        assert self.told_at
        return (self.told_at - self.event.at).total_seconds() / 3600


@dataclass
class Score:
    outcomes: list[Outcome] = field(default_factory=list)
    true: list[Alert] = field(default_factory=list)
    false: list[Alert] = field(default_factory=list)
    repeated: list[Alert] = field(default_factory=list)

    @property
    def missed(self) -> list[Outcome]:
        return [o for o in self.outcomes if o.is_observable and not o.told_at]


def score(record: Record, alerts: Iterable[Alert]) -> Score:
    return _Judge(record).score([alert for alert in alerts if alert.channel in _TELLS])


class _Judge:
    def __init__(self, record: Record) -> None:
        self._record, self._score = record, Score()
        self._times = [tick.at for tick in record.ticks]
        self._events: dict[str, list[Event]] = defaultdict(list)
        for event in record.events:
            self._events[event.flat].append(event)
        self._ticks_within: dict[str, list[int]] = defaultdict(list)
        for index, tick in enumerate(record.ticks):
            for flat in tick.within:
                self._ticks_within[flat].append(index)
        self._told: dict[tuple[str, Event], datetime] = {}

    def score(self, alerts: Sequence[Alert]) -> Score:
        for alert in alerts:
            if alert.advert is not None:
                self._judge(alert)
        sights = {e: self._first_sight(e) for e in self._record.events if e.is_owed}
        self._credit([alert for alert in alerts if alert.advert is None], sights)
        for event, sight in sights.items():
            hidden = sight and sight.at - self._times[self._next_tick(event)]
            hours = hidden.total_seconds() / 3600 if hidden else 0
            self._score.outcomes.append(Outcome(event, self._told_at(event), bool(sight), hours))
        return self._score

    def _judge(self, alert: Alert) -> None:
        channel, flat = alert.channel, self._record.flats.get(alert.advert or "", "")
        past = [event for event in self._events[flat] if event.at <= alert.at]
        fitting = [event for event in past if self._fits(alert, event, past)]
        untold = [event for event in fitting if (channel, event) not in self._told]
        # However often an advert is renewed, that is news once at most.
        if any(e.kind is Kind.RENEWAL and (channel, e) in self._told for e in past):
            untold = [event for event in untold if event.kind is not Kind.RENEWAL]
        if not untold:
            (self._score.repeated if fitting else self._score.false).append(alert)
            return
        self._score.true.append(alert)
        # It also stands for what led up to it, such as an earlier cut.
        told = next((e for e in reversed(untold) if e.kind is not Kind.RENEWAL), untold[-1])
        for event in past[: past.index(told) + 1]:
            if event.kind in _TELLS[channel] and (event is told or event.kind is not Kind.RENEWAL):
                self._told.setdefault((channel, event), alert.at)

    def _fits(self, alert: Alert, event: Event, past: Sequence[Event]) -> bool:
        if event.kind not in _TELLS[alert.channel] or not self._concerns_user(event, alert.at):
            return False
        if event.kind is Kind.REMOVAL:
            return True
        since = past[past.index(event) :] if alert.channel == "new" else [event]
        amounts = {a for e in since for a in (e.rent, *self._record.amounts[e.flat, e.rent])}
        return any(abs(n / amount - 1) <= _TOLERANCE for n in alert.numbers for amount in amounts)

    def _concerns_user(self, event: Event, told_at: datetime) -> bool:
        """Beyond what is owed: news of a flat that they knew, and what an edit has just let in."""
        if event.is_owed or event.kind in (Kind.RENEWAL, Kind.DRIFT_IN):
            return True
        ticks, following = self._record.ticks, self._next_tick(event)
        earlier = [ticks[i] for i in self._ticks_within[event.flat] if i < following]
        now = ticks[bisect_right(self._times, told_at) - 1]
        if event.kind in (Kind.REMOVAL, Kind.RISE):
            return bool(earlier) and earlier[-1].within[event.flat] <= now.limit
        then = now if earlier else next(self._readable_after(event), now)
        return event.flat in then.within

    def _credit(self, unnamed: Sequence[Alert], sights: dict[Event, Tick | None]) -> None:
        """Those of "and N more" stand for the latest events that no alert names."""
        for channel, kinds in _TELLS.items():
            open_events = [
                (sight.at, event)
                for event, sight in sights.items()
                if sight and event.kind in kinds and (channel, event) not in self._told
            ]
            open_events.sort(key=lambda pair: pair[0])
            times = [at for at, _ in open_events]
            for alert in (alert for alert in unnamed if alert.channel == channel):
                if index := bisect_left(times, True, key=lambda at: at > alert.at):
                    del times[index - 1]
                    self._told[channel, open_events.pop(index - 1)[1]] = alert.at
                (self._score.true if index else self._score.false).append(alert)

    def _told_at(self, event: Event) -> datetime | None:
        times = (self._told.get((channel, event)) for channel in _TELLS)
        return min(filter(None, times), default=None)

    def _first_sight(self, event: Event) -> Tick | None:
        ticks, following = self._record.ticks, self._next_tick(event)
        within = self._ticks_within[event.flat]
        shown = [i for i in within if event.flat in (ticks[i].shown or ())]
        before = next((ticks[i].shown for i in reversed(shown) if i < following), None)
        if event.kind is Kind.REMOVAL:
            # It takes two runs, and the user may narrow the search meanwhile.
            runs = list(islice(self._readable_after(event), 2))
            is_wanted = all(
                run.limit >= min(event.rent, ticks[following - 1].limit) for run in runs
            )
            return runs[0] if runs and is_wanted and before and following - 1 in within else None
        after = next((ticks[i] for i in shown if i >= following), None)
        if after is None or event.kind is Kind.NEW:
            return after
        assert after.shown
        if after.shown[event.flat] != event.rent:
            return None
        if before is None:
            return after if event.kind is Kind.CUT_IN else None
        step = event.rent - before[event.flat]
        return after if step and (step > 0) == (event.kind is Kind.RISE) else None

    def _readable_after(self, event: Event) -> Iterator[Tick]:
        return (tick for tick in self._record.ticks[self._next_tick(event) :] if tick.shown)

    def _next_tick(self, event: Event) -> int:
        return bisect_left(self._times, event.at)
