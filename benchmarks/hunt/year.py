"""A year of one `listings run` a day, with a feed for each crawl."""

import json
import random
import sys
from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

import time_machine

from benchmarks.fresh.launcher import KILLED, Launcher
from benchmarks.hunt import habits
from benchmarks.hunt.books import FeedCheck, check_feeds, prices_lost
from benchmarks.hunt.habits import LIMIT, QUIET_DAYS, Day
from benchmarks.hunt.project import Project
from benchmarks.hunt.receiver import Alert, Receiver
from benchmarks.hunt.record import Record
from benchmarks.hunt.world import DAY, HOUR, START, Rates, World
from listings.demo.server import Server

# Two thirds of it are within the search's limit.
RATES = Rates(size=880, arrivals=120, cuts=25, rises=5, edits=6)
# Nothing happens in them, so that what is still to be told can be.
_RUN_OUT_DAYS = 2
_FEEDS = json.dumps({"feeds/%(name)s-%(time)s.jsonl": {"format": "jsonlines"}})


@dataclass
class Year:
    record: Record
    alerts: list[Alert]
    # For each run that came to its end: the adverts on offer by our word, and by the portal's.
    stock: dict[datetime, tuple[int, int]] = field(default_factory=dict)
    # By day. `newcomer` is a fresh project's first week, run in turn with the last week.
    cpu: dict[int, float] = field(default_factory=dict)
    newcomer_cpu: list[float] = field(default_factory=list)
    feeds: FeedCheck = field(default_factory=FeedCheck)
    prices_lost: int = 0
    kills: int = 0
    listings: int = 0
    requests: int = 0
    database_bytes: int = 0
    log_bytes: int = 0


def run(folder: Path, seed: int, days: int, reader: str) -> Year:
    with ExitStack() as stack:
        launcher = stack.enter_context(Launcher())
        world = World(RATES, seed, stack.enter_context(time_machine.travel(START, tick=False)))
        world.limit, receiver = LIMIT, Receiver()
        answers = (world, world, receiver, Receiver())
        site, same_site, inbox, other_inbox = (stack.enter_context(Server(a)) for a in answers)
        user = _User(Project(folder / "year", launcher, inbox.origin), site.origin, reader, seed)
        newcomer = Project(folder / "newcomer", launcher, other_inbox.origin)
        newcomer.watch(Day().sources("flats", same_site.origin, reader))
        year, calendar = Year(world.record, receiver.alerts), habits.plan(seed, days)
        for number in range(days + _RUN_OUT_DAYS):
            day = calendar[number]
            world.advance(START + number * DAY, is_moving=number < days)
            if "stop" not in day.happenings:
                user.live(number, day, world, year)
            if days - QUIET_DAYS <= number < days:
                before = newcomer.cpu_seconds
                newcomer.listings("run", FEEDS=_FEEDS)
                year.newcomer_cpu.append(newcomer.cpu_seconds - before)
            year.requests += len(site.calls)
            site.calls.clear()
            inbox.calls.clear()
            if number % 30 == 29:
                size = user.project.database.stat().st_size
                print(f"day {number + 1}: {size / 1e6:.1f} MB", file=sys.stderr)
        user.close_books(year)
    return year


class _User:
    def __init__(self, project: Project, origin: str, reader: str, seed: int) -> None:
        self.project, self._origin, self._dice = project, origin, random.Random(f"kills {seed}")
        self._name, self._reader = "flats", reader
        # How often the feeds had each kind of change of each listing.
        self._fed: Counter[tuple[int, str]] = Counter()

    def live(self, number: int, day: Day, world: World, year: Year) -> None:
        """Edits come just before the run, when the day's new flats are not yet told."""
        project, earlier_name = self.project, self._name
        if {"rename", "rename by hand"} & set(day.happenings):
            self._name = f"flats-{number}"
        if "rename" in day.happenings:
            project.listings("rename", earlier_name, self._name)
        project.watch(day.sources(self._name, self._origin, self._reader))
        world.limit, is_killed = day.watched_limit, False
        if any(name.startswith("kill") for name in day.happenings):
            seconds = self._dice.uniform(0.05, 0.9) * year.cpu[max(year.cpu)]
            is_killed = project.listings("run", killed_after=seconds, FEEDS=_FEEDS) == KILLED
            year.kills += is_killed
            self._take_feeds()
            world.advance(world.now + HOUR, is_moving=False)
        is_complete = not (is_killed and "kill" in day.happenings)
        world.note_tick(tuple(day.happenings), is_readable=is_complete)
        if is_complete:
            before = project.cpu_seconds
            project.listings("run", FEEDS=_FEEDS)
            self._take_feeds()
            if world.limit:
                year.cpu[number] = project.cpu_seconds - before
                year.stock[world.now] = project.on_offer(), len(world.matches(world.limit))

    def close_books(self, year: Year) -> None:
        project = self.project
        year.feeds = check_feeds(project.export("changes"), self._fed, list(year.stock))
        histories = {
            listing["external_id"]: {step["price"] for step in listing["price_history"]}
            for listing in project.export("listings")
        }
        year.listings, year.prices_lost = len(histories), prices_lost(year.record, histories)
        files = project.database.parent.glob(f"{project.database.name}*")
        year.database_bytes = sum(file.stat().st_size for file in files)
        year.log_bytes = project.log.stat().st_size

    def _take_feeds(self) -> None:
        for file in self.project.folder.glob("feeds/*.jsonl"):
            # A killed crawl's last line may be cut short.
            for row in map(json.loads, file.read_bytes().split(b"\n")[:-1]):
                self._fed.update((row["id"], kind) for kind in row["changes"])
            file.unlink()
