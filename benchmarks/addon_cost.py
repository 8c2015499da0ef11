"""The CPU time of someone's own spider, with and without the add-on.

    python -m benchmarks.addon_cost [--pages 5000] [--repeats 3] [--noisy]

This process serves adverts' pages of 100 KB on loopback, without ETags. The spider is in a project
made by `scrapy startproject`, and takes five fields from each page by CSS. Each crawl is a child
process whose user and system time is counted, start-up included. They take turns, and the median is
given. Afterwards a few prices really drop, and exactly those must be found.

With `--noisy` every load of a page has other tokens, counters and suggestions, so none is skipped.
"""

import argparse
import json
import shutil
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.commands import BIN, options, run
from benchmarks.heavy_pages import HeavyLayout
from listings.demo.market import Market
from listings.demo.portal import Portal
from listings.demo.server import Server

# As multiples of the time without the add-on.
_FIRST_RUN_TARGET, _LATER_RUN_TARGET = 2, 1
_PRICE_DROPS = 3
_SETTINGS = {"DOWNLOAD_DELAY": 0, "LOG_LEVEL": "INFO"}
_ADDON = {"ADDONS": json.dumps({"listings.addon.ChangeDetection": 100})}
_SPIDER = """
from pathlib import Path
import scrapy

class Flats(scrapy.Spider):
    name = "flats"
    start_urls = Path("urls.txt").read_text().split()

    def parse(self, response):
        yield {
            "url": response.url,
            "title": response.css("h1::text").get(),
            "price": response.css(".listing .price::text").get(),
            "address": response.css(".listing address::text").get(),
            "sqm_total": response.css(".facts dd::text").get(),
            "description": response.css(".description p::text").get(),
        }
"""


class OwnProject:
    def __init__(self, parent: Path, server: Server, urls: list[str]) -> None:
        run([BIN / "scrapy", "startproject", "own"], parent)
        self._folder, self._server, self._pages = parent / "own", server, len(urls)
        (self._folder / "urls.txt").write_text("\n".join(urls))
        (self._folder / "own" / "spiders" / "flats.py").write_text(_SPIDER)

    def crawl(self, **settings: object) -> float:
        self._server.calls.clear()
        command = [BIN / "scrapy", "crawl", "flats", *options(_SETTINGS | settings)]
        seconds = run(command, self._folder).seconds
        fetched = sum(call.path != "/robots.txt" for call in self._server.calls)
        if fetched != self._pages:
            sys.exit(f"The spider fetched {fetched} pages, not {self._pages}.")
        return seconds

    def take_turns(self) -> tuple[float, float, float]:
        """Without the add-on, then its first run and its second."""
        shutil.rmtree(self._folder / "data", ignore_errors=True)
        (self._folder / ".listings-databases").unlink(missing_ok=True)
        return self.crawl(), self.crawl(**_ADDON), self.crawl(**_ADDON)

    def export(self, what: str) -> list[dict[str, Any]]:
        run([BIN / "listings", "export", what], self._folder)
        return list(json.loads((self._folder / "output").read_bytes()))


def measure(pages: int, repeats: int, folder: Path, *, noisy: bool) -> bool:
    """Prints the table, and says whether the crawls found what they should."""
    market = Market(pages)
    layout = HeavyLayout(market.live, structured=True, noisy=noisy)
    with Server(Portal(market, layout=layout)) as server:
        urls = [server.origin + layout.advert_path(flat) for flat in market.live]
        project = OwnProject(folder, server, urls)
        turns = [project.take_turns() for _ in range(repeats)]
        cheaper = market.random.sample(market.live, _PRICE_DROPS)
        for flat in cheaper:
            market.reprice(flat, int(flat.price or 0) - 1000)
        project.crawl(**_ADDON)
    first_run, second_run, _ = project.export("runs")
    news = [(c["kind"], c["url"]) for c in project.export("changes") if not c["baseline"]]
    expected = [("price_drop", server.origin + layout.advert_path(flat)) for flat in cheaper]

    without, first, second = map(median, zip(*turns, strict=True))
    print(
        f"CPU seconds for {pages:,} pages\n\n| Run | Seconds | To without | Target | Skipped |\n"
        f"{'|---' * 5}|\n| Without the add-on | {without:.1f} | | | |"
    )
    for name, seconds, target, record in (
        ("First run", first, _FIRST_RUN_TARGET, first_run),
        ("Second run", second, _LATER_RUN_TARGET, second_run),
    ):
        verdict = (
            "" if noisy else f"below {target}, {'met' if seconds < target * without else 'missed'}"
        )
        skipped = record["unchanged_pages"] / pages
        print(f"| {name} | {seconds:.1f} | {seconds / without:.2f} | {verdict} | {skipped:.1%} |")
    skips_all = noisy or second_run["unchanged_pages"] == pages
    return skips_all and first_run["new_listings"] == pages and sorted(news) == sorted(expected)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--pages", type=int, default=5000)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--noisy", action="store_true")
    arguments = parser.parse_args()
    with TemporaryDirectory() as folder:
        if not measure(arguments.pages, arguments.repeats, Path(folder), noisy=arguments.noisy):
            sys.exit("Too few pages were skipped, or the changes found are not the real ones.")


if __name__ == "__main__":
    main()
