"""A timeline, played up to a moment."""

from collections import deque
from dataclasses import replace
from datetime import datetime

from fresh.timeline import Event, Kind, Timeline
from listings.demo.market import Flat


class World:
    def __init__(self, timeline: Timeline, cap: int | None = None) -> None:
        self.timeline, self.cap = timeline, cap
        self.flats = {name: replace(flat) for name, flat in timeline.flats.items()}
        self.past: list[Event] = []
        # The events that happened to a listing while it lay beyond the cap.
        self.out_of_sight: set[Event] = set()
        self._ranks: dict[str, dict[str, float]] = {
            search: {} for search in sorted(set(timeline.search_of.values()))
        }
        for name, rank in timeline.ranks.items():
            self._ranks_around(name)[name] = rank
        self._results: dict[str, list[Flat]] = {}
        self._coming = deque(timeline.events)

    @property
    def searches(self) -> list[str]:
        return list(self._ranks)

    def results(self, search: str) -> list[Flat]:
        """In the site's order, and also those beyond the cap."""
        if search not in self._results:
            ranks = self._ranks[search]
            self._results[search] = [self.flats[n] for n in sorted(ranks, key=ranks.__getitem__)]
        return self._results[search]

    def is_live(self, name: str) -> bool:
        return name in self.flats and name in self._ranks_around(name)

    def is_in_sight(self, name: str) -> bool:
        ranks = self._ranks_around(name)
        if name not in ranks or self.cap is None or len(ranks) <= self.cap:
            return name in ranks
        return sum(map(float(ranks[name]).__gt__, ranks.values())) < self.cap

    def advance(self, now: datetime) -> list[Event]:
        """Returns what happened on the way."""
        already = len(self.past)
        while self._coming and self._coming[0].at <= now:
            event = self._coming.popleft()
            was_in_sight = event.kind is Kind.REMOVAL and self.is_in_sight(event.id)
            self._apply(event)
            if not (was_in_sight or self.is_in_sight(event.id)):
                self.out_of_sight.add(event)
            self.past.append(event)
        return self.past[already:]

    def _apply(self, event: Event) -> None:
        flat = self.flats[event.id]
        if event.kind is Kind.PRICE:
            flat.price = event.value
        elif event.kind is Kind.EDIT:
            flat.description = event.value
        else:
            self._results.pop(self.timeline.search_of[event.id], None)
            if event.kind is Kind.REMOVAL:
                del self._ranks_around(event.id)[event.id]
            else:
                self._ranks_around(event.id)[event.id] = event.value
        if event.kind is not Kind.MOVE:
            flat.modified_at = event.at.replace(microsecond=0)

    def _ranks_around(self, name: str) -> dict[str, float]:
        return self._ranks[self.timeline.search_of[name]]
