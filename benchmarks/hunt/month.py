"""One month of `listings run --due`, on a portal whose switches follow a plan."""

import random
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

import time_machine

from benchmarks.fresh.launcher import Launcher
from benchmarks.hunt.project import Project
from benchmarks.hunt.receiver import Alert, Receiver
from benchmarks.hunt.record import Record
from benchmarks.hunt.troubles import Episode
from benchmarks.hunt.world import DAY, START, Rates, World
from listings.demo.market import Market
from listings.demo.portal import Portal
from listings.demo.rental_portal import Switches
from listings.demo.rentals import Rental, RentalLayout, Rentals
from listings.demo.server import Server

RATES = Rates(size=200, arrivals=14, cuts=8, rises=1.5, edits=2)
LIMIT = 1200
# Nothing happens and every switch is off, so that what is still to be told can be.
RUN_OUT = 2 * DAY
_CAP, _WITHDRAWN, _ELSEWHERE = 100, 22, 280
_BUMPS_A_DAY, _RENEWED_DAILY = 8, 3
_HIDING_THE_SEARCH = {"ignored filters", "empty for a run", "block"}


@dataclass(frozen=True)
class Month:
    record: Record
    alerts: Sequence[Alert]
    episodes: Sequence[Episode]
    requests: int
    cpu_seconds: float


def run(
    folder: Path,
    seed: int,
    days: int,
    tick: timedelta,
    episodes: Sequence[Episode],
    *,
    has_second_site: bool = False,
) -> Month:
    """Nothing happens on the second site. It shows whether an outage is told for each source."""
    with ExitStack() as stack:
        launcher = stack.enter_context(Launcher())
        world = World(RATES, seed, stack.enter_context(time_machine.travel(START, tick=False)))
        world.limit, receiver = LIMIT, Receiver()
        answers = (world, world, Portal(Market(5)), receiver)
        servers = [
            stack.enter_context(Server(answer, f"127.0.0.{number}"))
            for number, answer in enumerate(answers, start=1)
        ]
        site, new_site, other_site, inbox = servers
        project = Project(folder, launcher, inbox.origin)
        switchboard = _Switchboard(world, seed, tick, new_site.origin)
        end, watched = START + days * DAY, None
        for number in range((days * DAY + RUN_OUT) // tick):
            now = START + number * tick
            world.advance(now, is_moving=now <= end)
            if now <= end and (now - START) % (10 * DAY) == 2 * DAY:
                world.withdraw(_WITHDRAWN)
            on = {e.name for e in episodes if e.start <= now < e.end}
            switchboard.set(on)
            origin = site.origin if "move" in on else world.switches.moved_to or site.origin
            if origin != watched:
                watched, url = origin, origin + RentalLayout(LIMIT).search_path()
                other = {"id": "other", "url": f"{other_site.origin}/flats"}
                project.watch(
                    [{"id": "flats", "url": url, "site": "schema.org"}, *[other] * has_second_site]
                )
            is_offline = any(name.startswith("offline") for name in on)
            is_readable = not is_offline and not on & _HIDING_THE_SEARCH
            world.note_tick(tuple(sorted(on)), is_readable=is_readable)
            with ExitStack() as outage:
                for server in servers if is_offline else ():
                    outage.enter_context(server.unreachable())
                project.listings("run", "--due")
    requests = len(site.calls) + len(new_site.calls)
    return Month(world.record, receiver.alerts, episodes, requests, project.cpu_seconds)


class _Switchboard:
    def __init__(self, world: World, seed: int, tick: timedelta, new_origin: str) -> None:
        self._world, self._tick, self._new_origin = world, tick, new_origin
        self._dice = random.Random(f"switches {seed}")
        self._sorts_by_modification = seed % 2 == 0
        self._renewed: list[Rental] = []
        self._direction = self._dice.choice((-1, -1, 1))

    def set(self, on: set[str]) -> None:
        world, before = self._world, self._world.switches
        within = sorted(world.matches(LIMIT), key=lambda rental: rental.first_id)
        failing = before.failing_adverts or {self._dice.choice(within).id}
        imported_at = before.imported_at or world.now - 5 * DAY
        world.switches = Switches(
            sorts_by_modification=self._sorts_by_modification,
            unfiltered_with=self._rest_of_the_country() if "ignored filters" in on else None,
            imported_at=imported_at if "equal dates" in on else None,
            empty_answers=10_000 if "empty for a run" in on else int("one empty answer" in on),
            cap=_CAP if "cap" in on else None,
            caches_results=bool(on & {"cached results", "cached pages"}),
            caches_adverts="cached pages" in on,
            shows_dollars="dollars" in on,
            exchange_rate=before.exchange_rate,
            shows_weekly_rents="weekly rents" in on,
            moved_to=self._new_origin if "move" in on else before.moved_to,
            failing_adverts=failing if "failing advert" in on else set(),
            blocks="block" in on,
        )
        is_a_new_day = not (world.now - START) % DAY
        if "exchange rate" in on and is_a_new_day:
            # It has a trend, and goes against it on one day in four.
            step = self._dice.uniform(0.001, 0.003) * self._dice.choice((1, 1, 1, -1))
            world.set_exchange_rate(before.exchange_rate * (1 + self._direction * step))
        if "bumps" in on:
            chance = _BUMPS_A_DAY * (self._tick / DAY) / len(within)
            for rental in (rental for rental in within if self._dice.random() < chance):
                world.market.bump(rental)
        if "new ids" in on and is_a_new_day:
            self._renewed = [rental for rental in self._renewed if rental in within]
            others = [rental for rental in within if rental not in self._renewed]
            self._renewed += self._dice.sample(others, _RENEWED_DAILY - len(self._renewed))
            for rental in self._renewed:
                world.renew(rental)

    def _rest_of_the_country(self) -> list[Rental]:
        """It is large, so its first pages are of the last hours."""
        rentals = list(Rentals(_ELSEWHERE, self._dice.getrandbits(32), days_old=0.5).live.values())
        first_id = self._dice.randrange(1_000_000, 4_000_000)
        for number, rental in enumerate(rentals, start=first_id):
            rental.id = rental.first_id = str(number)
            rental.images = [f"/photos/{number}-{photo}.jpg" for photo in range(3)]
        return rentals
