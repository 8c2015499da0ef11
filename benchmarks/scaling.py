"""CPU time and peak memory with ten times as many listings.

    python -m benchmarks.scaling [--listings 100000] [--repeats 7] [--mode NAME] [--folder FOLDER]

Two simulated portals on loopback, one a tenth of the other's size, show 40 cards a page to the
automatic reader. Each is read as a baseline. Then, in turns, ten adverts arrive on each and a
discovery finds them; the median is given. `fixed` is `scrapy crawl discovery`, and `budgeted` is
`listings run --due` for a source whose `requests_per_day` holds nothing back.
"""

import argparse
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory, mkdtemp

from benchmarks.commands import Cost, Project
from listings.demo.market import Market
from listings.demo.portal import Portal
from listings.demo.server import Server

MODES = ("fixed", "budgeted")
_PAGE_SIZE = 40
_ARRIVALS = 10
_BASELINE_TARGET, _DISCOVERY_TARGET = 11, 1.2
_MOST_MEGABYTES = 250
# The larger export may fill caches that the smaller one does not.
_MOST_GROWTH_OF_AN_EXPORT = 1.1


class Watched:
    def __init__(self, folder: Path, server: Server, market: Market, *, has_budget: bool) -> None:
        self._market, self._has_budget = market, has_budget
        budget = {"requests_per_day": 10_000_000} if has_budget else {}
        self.project = Project(folder, {"id": "portal", "url": f"{server.origin}/flats", **budget})

    def baseline(self) -> Cost:
        return self._discover(len(self._market.live), every="1d")

    def discovery(self) -> Cost:
        for _ in range(_ARRIVALS):
            self._market.add()
        time.sleep(1)
        return self._discover(_ARRIVALS, every="1s")

    def _discover(self, expected: int, every: str) -> Cost:
        project = self.project
        if self._has_budget:
            # With runs of their own just behind them, the other jobs are not due.
            project.crawl("sweep", LISTINGS_SWEEP_PAGES=0, LISTINGS_SWEEP_MAX_DETAILS=0)
            project.crawl("verification", LISTINGS_VERIFICATION_MAX=0)
            cost = project.listings("run", "--due", LISTINGS_DISCOVERY_EVERY=every)
        else:
            cost = project.crawl("discovery")
        last = project.export("runs")[-1]
        if (last["run_type"], last["new_listings"]) != ("discovery", expected):
            sys.exit(f"A discovery should have found {expected:,} listings, but the run is {last}.")
        return cost


def measure(mode: str, size: int, repeats: int, folder: Path, *, with_exports: bool) -> None:
    with ExitStack() as stack:
        pair = []
        for market in (Market(size // 10), Market(size)):
            server = stack.enter_context(Server(Portal(market, _PAGE_SIZE)))
            place = folder / str(len(market.live))
            pair.append(Watched(place, server, market, has_budget=mode == "budgeted"))
        report(f"Baseline, {mode}", in_turns(pair, Watched.baseline, 1), _BASELINE_TARGET)
        report(f"Discovery, {mode}", in_turns(pair, Watched.discovery, repeats), _DISCOVERY_TARGET)
    for what in ("listings", "changes") if with_exports else ():
        costs = [watched.project.listings("export", what) for watched in pair]
        report(f"`export {what}`", costs, None)


def in_turns(pair: Sequence[Watched], step: Callable[[Watched], Cost], repeats: int) -> list[Cost]:
    turns = [[step(watched) for watched in pair] for _ in range(repeats)]
    return [
        Cost(median(c.seconds for c in costs), max(c.peak_megabytes for c in costs))
        for costs in zip(*turns, strict=True)
    ]


def report(name: str, costs: Sequence[Cost], target: float | None) -> None:
    small, large = costs
    ratio = large.seconds / small.seconds
    of_time = f"{target}, {'met' if ratio <= target else 'missed'}" if target else ""
    most = _MOST_MEGABYTES if target else small.peak_megabytes * _MOST_GROWTH_OF_AN_EXPORT
    of_memory = "met" if large.peak_megabytes < most else "missed"
    print(
        f"| {name} | {small.seconds:.2f} | {large.seconds:.2f} | {ratio:.2f} | {of_time} "
        f"| {small.peak_megabytes:.0f} | {large.peak_megabytes:.0f} "
        f"| {_MOST_MEGABYTES if target else 'flat'}, {of_memory} |",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--listings", type=int, default=100_000)
    parser.add_argument("--repeats", type=int, default=7)
    parser.add_argument("--mode", choices=MODES, action="append")
    parser.add_argument("--folder", type=Path, help="keeps the databases")
    arguments = parser.parse_args()
    size, modes = arguments.listings, arguments.mode or MODES
    print(
        f"| Command | CPU seconds at {size // 10:,} | At {size:,} | Ratio | Target "
        f"| Peak MB at {size // 10:,} | At {size:,} | Target |\n{'|---' * 8}|"
    )
    with TemporaryDirectory() as scratch:
        for mode in modes:
            folder = Path(mkdtemp("", mode, (arguments.folder or Path(scratch)).resolve()))
            measure(mode, size, arguments.repeats, folder, with_exports=mode == modes[-1])


if __name__ == "__main__":
    main()
