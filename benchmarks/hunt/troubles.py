"""When each of the portal's switches is on, in a month."""

import random
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta

from benchmarks.hunt.world import DAY, HOUR, START

# For each: how often it comes in 30 days, and the least and most hours that it lasts.
# Without hours, it lasts one tick.
TROUBLES = {
    "ignored filters": (3, 0, 0),
    "equal dates": (1, 48, 168),
    "one empty answer": (5, 0, 0),
    "empty for a run": (2, 0, 0),
    "cap": (1, 72, 168),
    "cached results": (2, 24, 72),
    "cached pages": (2, 24, 72),
    "dollars": (5, 0, 0),
    "exchange rate": (1, 120, 240),
    "weekly rents": (2, 24, 96),
    "bumps": (2, 72, 168),
    "new ids": (1, 96, 168),
    # Until the user edits the address. The site stays where it has moved.
    "move": (1, 12, 48),
    "failing advert": (1, 120, 360),
    "block": (1, 6, 14),
    "offline for a tick": (4, 0, 0),
    "offline for a night": (2, 7, 10),
}
# Each also meets the first run, in half of the months.
_AT_THE_FIRST_RUN = ("equal dates", "cap", "one empty answer", "empty for a run")
# Only after the first run can an alert be owed.
_GRACE = 12 * HOUR


@dataclass(frozen=True)
class Episode:
    name: str
    start: datetime
    end: datetime


def plan(seed: int, days: int, tick: timedelta, names: Collection[str]) -> list[Episode]:
    """Each comes at least once, so that a short span has them all."""
    episodes, end = [], START + days * DAY
    for name in names:
        dice, (times, least, most) = random.Random(f"{name} {seed}"), TROUBLES[name]
        count = 1 if name == "move" else max(1, round(times * days / 30))
        starts = [START + _GRACE + dice.random() * (end - START - _GRACE) for _ in range(count)]
        if name in _AT_THE_FIRST_RUN and dice.random() < 0.5:
            starts.append(START)
        for moment in starts:
            start = moment - (moment - START) % tick
            lasting = max(tick, dice.uniform(least, most) * HOUR)
            episodes.append(Episode(name, start, min(start + lasting, end)))
    return episodes
