"""What a user does to a search in a year, and what befalls it."""

import random
from collections import defaultdict
from dataclasses import dataclass, field

from listings.demo.rentals import RentalLayout

LIMIT = 1200
# For each: how often it comes in a year, and the least and most days that it lasts.
_HABITS = {
    "edit": (10, 5, 25),
    "rename": (3, 1, 1),
    "rename by hand": (3, 1, 1),
    "pause": (3, 2, 5),
    "overlap": (4, 3, 14),
    "kill": (10, 1, 1),
    "kill and run again": (5, 1, 1),
    "stop": (1, 14, 14),
}
# The first and the last days are left alone, as their cost is compared.
QUIET_DAYS = 8


@dataclass
class Day:
    happenings: list[str] = field(default_factory=list)
    limit: int = LIMIT
    # That of a second search, which comes first in sources.yaml.
    second_limit: int = 0

    @property
    def watched_limit(self) -> int:
        return max(self.second_limit, 0 if "pause" in self.happenings else self.limit)

    def sources(self, name: str, origin: str, site: str) -> list[dict[str, object]]:
        def url(limit: int) -> str:
            return origin + RentalLayout(limit).search_path()

        first = {"id": name, "url": url(self.limit), "enabled": "pause" not in self.happenings}
        second = {"id": f"up-to-{self.second_limit}", "url": url(self.second_limit)}
        return [s | {"site": site} for s in ([second, first] if self.second_limit else [first])]


def plan(seed: int, days: int) -> dict[int, Day]:
    """Each comes at least once if there is room, so that a short span has them all."""
    dice, calendar = random.Random(f"habits {seed}"), defaultdict(Day)
    room = days - 2 * QUIET_DAYS - 1
    for name, (times, least, most) in _HABITS.items() if room > 0 else ():
        for _ in range(max(1, round(times * days / 365))):
            length = min(dice.randint(least, most), max(1, room // 4))
            start = QUIET_DAYS + dice.randint(0, room - length)
            # As often wider as narrower, so that the search keeps its size over the year.
            limit = LIMIT + dice.choice((-200, -100, 100, 200))
            for day in (calendar[number] for number in range(start, start + length)):
                day.happenings.append(name)
                if name == "edit":
                    day.limit = limit
                elif name == "overlap":
                    day.second_limit = limit + 50
    return calendar
