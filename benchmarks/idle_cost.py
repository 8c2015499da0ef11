"""The CPU time of `listings run --due` with nothing due, beside crawls with nothing to do.

    python -m benchmarks.idle_cost [--sources 10] [--repeats 21]

The sources are searches of a simulated portal on loopback, and each has just run all its jobs. The
contenders take turns, and the median is given.
"""

import argparse
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.commands import BIN, Cost, Project, run
from listings.demo.market import Market
from listings.demo.portal import Portal
from listings.demo.server import Server

_TARGET = 0.5
_EMPTY_SPIDER = """
import scrapy

class Empty(scrapy.Spider):
    name = "empty"
"""
# Scrapy's defaults, except that no port is opened.
_BARE_SETTINGS = """
SPIDER_MODULES = ["spiders"]
TELNETCONSOLE_ENABLED = REMOTE_CONTROL_ENABLED = False
"""


class BareProject:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        folder.mkdir()
        (folder / "scrapy.cfg").write_text("[settings]\ndefault = settings\n")
        (folder / "settings.py").write_text(_BARE_SETTINGS)
        (folder / "spiders.py").write_text(_EMPTY_SPIDER)

    def crawl(self) -> Cost:
        return run([BIN / "scrapy", "crawl", "empty"], self._folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--sources", type=int, default=10)
    parser.add_argument("--repeats", type=int, default=21)
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch, Server(Portal(Market(20))) as server:
        folder = Path(scratch)
        sources = (
            {"id": f"search-{number}", "url": f"{server.origin}/flats?district={number}"}
            for number in range(arguments.sources)
        )
        watching, empty = Project(folder / "watching", *sources), Project(folder / "empty")
        contenders = {
            "`listings run --due`, with nothing due": lambda: watching.listings("run", "--due"),
            "`scrapy crawl` of an empty spider in a bare project": BareProject(folder / "b").crawl,
            "`scrapy crawl discovery`, with no source": lambda: empty.crawl("discovery"),
        }
        watching.listings("run")
        server.calls.clear()
        # The first turn warms the caches.
        turns = [[c().seconds for c in contenders.values()] for _ in range(arguments.repeats + 1)]
        if server.calls:
            sys.exit("Something was due.")
    tick, *crawls = map(median, zip(*turns[1:], strict=True))
    first, *others = contenders
    print(f"| Command | CPU seconds | `run --due` to it | Target |\n{'|---' * 4}|")
    print(f"| {first} | {tick:.2f} | | |")
    for name, seconds in zip(others, crawls, strict=True):
        verdict = "met" if tick <= _TARGET * seconds else "missed"
        print(f"| {name} | {seconds:.2f} | {tick / seconds:.2f} | {_TARGET}, {verdict} |")


if __name__ == "__main__":
    main()
