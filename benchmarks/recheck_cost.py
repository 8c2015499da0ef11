"""The CPU time of a second pass over unchanged pages, beside bare Scrapy and urlwatch.

    python -m benchmarks.recheck_cost [--pages 5000] [--repeats 3] [--case NAME] [--folder FOLDER]

This process serves a simulated portal on loopback, without ETags: pages of 100 KB, one in 21 a
result page. Each contender is a child process that fetches all of them, and its user and system
time is counted, start-up included. They take turns, and the median is given. Afterwards a few
adverts really change, and exactly those must be found.

urlwatch is installed from PyPI into an environment of its own, which `--folder` keeps.
"""

import argparse
import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any

import yaml

from benchmarks.heavy_pages import HeavyLayout
from listings.demo.market import Market
from listings.demo.portal import Portal
from listings.demo.server import Server

_BIN = Path(sys.executable).parent
_URLWATCH = "urlwatch==2.29"
_LEAST_SKIPPED = 0.99
_BARE_SPIDER = """
from pathlib import Path
import scrapy

class Bare(scrapy.Spider):
    name = "bare"
    start_urls = Path("urls.txt").read_text().split()

    def parse(self, response):
        pass
"""
# As in this project's settings.
_BARE_SETTINGS = {
    "CONCURRENT_REQUESTS_PER_DOMAIN": 1,
    "LOG_LEVEL": "INFO",
    "TELNETCONSOLE_ENABLED": False,
    "EXTENSIONS": '{"scrapy.extensions.remote_control.RemoteControl": null}',
}


@dataclass(frozen=True)
class Case:
    structured: bool
    noisy: bool
    # As a multiple of bare Scrapy's time.
    target: float


CASES = {
    "identical": Case(structured=True, noisy=False, target=1.3),
    "structured": Case(structured=True, noisy=True, target=1.6),
    "plain": Case(structured=False, noisy=True, target=2.2),
}


def run(command: list[object], folder: Path) -> tuple[float, str]:
    """Its CPU seconds and its output."""
    environment = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("LISTINGS_", "SCRAPY_")) and not name.lower().endswith("_proxy")
    }
    before = os.times()
    done = subprocess.run(
        list(map(str, command)), cwd=folder, env=environment, capture_output=True, text=True
    )
    after = os.times()
    if done.returncode:
        sys.exit(f"{command[0]} failed:\n{done.stderr[-3000:]}")
    seconds = after.children_user + after.children_system
    return seconds - before.children_user - before.children_system, done.stdout


def options(settings: dict[str, Any]) -> list[str]:
    return [f"-s{name}={value}" for name, value in settings.items()]


class Ours:
    def __init__(self, folder: Path, search_url: str, pages: int) -> None:
        self._folder = folder
        folder.mkdir()
        (folder / "scrapy.cfg").write_text("[settings]\ndefault = listings.settings\n")
        sources = {"sources": [{"id": "portal", "url": search_url}]}
        (folder / "sources.yaml").write_text(yaml.safe_dump(sources))
        self._settings = {
            "DOWNLOAD_DELAY": 0,
            "AUTOTHROTTLE_ENABLED": False,
            "LISTINGS_STALE_HOURS": 0,
            "LISTINGS_SWEEP_PAGES": pages,
            "LISTINGS_SWEEP_MAX_DETAILS": pages,
        }

    def __call__(self) -> float:
        return run([_BIN / "scrapy", "crawl", "sweep", *options(self._settings)], self._folder)[0]

    def export(self, what: str) -> list[dict[str, Any]]:
        return list(json.loads(run([_BIN / "listings", "export", what], self._folder)[1]))

    def news(self) -> list[tuple[str, str]]:
        changes = (change for change in self.export("changes") if not change["baseline"])
        return sorted((change["kind"], change["url"].split("/")[4]) for change in changes)


class BareScrapy:
    def __init__(self, folder: Path, urls: list[str]) -> None:
        self._folder = folder
        folder.mkdir()
        (folder / "urls.txt").write_text("\n".join(urls))
        (folder / "bare.py").write_text(_BARE_SPIDER)

    def __call__(self) -> float:
        command = [_BIN / "scrapy", "runspider", "bare.py", *options(_BARE_SETTINGS)]
        return run(command, self._folder)[0]


class Urlwatch:
    def __init__(self, folder: Path, urls: list[str], program: Path) -> None:
        self._folder, self._program = folder, program
        folder.mkdir()
        selector = "h1, .price, .facts, .description, .result__title, .result__price"
        jobs = ({"url": url, "filter": [{"css": selector}]} for url in urls)
        (folder / "urls.yaml").write_text(yaml.safe_dump_all(jobs))

    def __call__(self) -> float:
        files = {"urls": "urls.yaml", "config": "config.yaml", "cache": "db", "hooks": "hooks.py"}
        named = (f"--{option}={self._folder / name}" for option, name in files.items())
        return run([self._program, *named], self._folder)[0]


def installed_urlwatch(folder: Path) -> Path:
    if not (program := folder / "bin" / "urlwatch").exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([folder / "bin" / "pip", "install", "--quiet", _URLWATCH], check=True)
    return program


def measure(name: str, pages: int, repeats: int, folder: Path, urlwatch: Path) -> bool:
    """Prints a line of the table, and says whether the crawl found what it should."""
    case, result_pages = CASES[name], -(-pages // 21)
    market = Market(pages - result_pages)
    for flat in market.live:
        # Real titles do not repeat, and no cache must profit from these doing so.
        flat.title += f", unit {''.join(market.random.choices('ABCDEFGHKLMN', k=4))}"
    layout = HeavyLayout(market.live, structured=case.structured, noisy=case.noisy)
    with Server(Portal(market, layout=layout)) as server:
        paths = [*map(layout.search_path, range(1, result_pages + 1))]
        urls = [server.origin + path for path in (*paths, *map(layout.advert_path, market.live))]
        ours = Ours(folder / "ours", urls[0], pages)
        bare, watch = BareScrapy(folder / "bare", urls), Urlwatch(folder / "watch", urls, urlwatch)
        first_pass = ours()
        watch()
        turns = [[timed(server, pages, c) for c in (ours, bare, watch)] for _ in range(repeats)]
        skipped = min(r["unchanged_pages"] for r in ours.export("runs")[1:]) / pages
        false_changes = len(ours.news())
        really_change(market)
        ours()
        found = ours.news()

    own, of_bare, of_watch = map(median, zip(*turns, strict=True))
    is_met = own <= case.target * of_bare and (case.noisy or own < of_watch)
    expected = sorted((str(kind), flat_id) for kind, flat_id in market.history)
    hits = len({*found} & {*expected})
    print(
        f"| {name} | {own:.1f} | {of_bare:.1f} | {of_watch:.1f} | {own / of_bare:.2f} "
        f"| {case.target}, {'met' if is_met else 'missed'} | {own / of_watch:.2f} | {skipped:.1%} "
        f"| {false_changes} | {hits} of {len(expected)} | {first_pass:.0f} |",
        flush=True,
    )
    return skipped >= _LEAST_SKIPPED and not false_changes and found == expected


def timed(server: Server, pages: int, contender: Ours | BareScrapy | Urlwatch) -> float:
    server.calls.clear()
    seconds = contender()
    fetched = sum(call.path != "/robots.txt" for call in server.calls)
    if fetched != pages:
        sys.exit(f"{type(contender).__name__} fetched {fetched} pages, not {pages}.")
    return seconds


def really_change(market: Market) -> None:
    """A rewritten description shows only on the advert's page, and leaves its date alone."""
    flats = market.random.sample(market.live, 6)
    for flat in flats[:3]:
        market.reprice(flat, int(flat.price or 0) - 1000)
    for flat in flats[3:]:
        modified_at = flat.modified_at
        market.rewrite(flat, "The owner has moved abroad, and wants to sell with the furniture.")
        flat.modified_at = modified_at


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--pages", type=int, default=5000)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--case", choices=CASES, action="append")
    parser.add_argument("--folder", type=Path, help="keeps urlwatch and the databases")
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        folder = (arguments.folder or Path(scratch)).resolve()
        urlwatch = installed_urlwatch(folder / "urlwatch")
        print(
            f"CPU seconds for {arguments.pages:,} pages\n\n"
            "| Case | Ours | Bare Scrapy | urlwatch | To bare Scrapy | Target | To urlwatch "
            f"| Skipped | False changes | Real changes found | Our first pass |\n{'|---' * 11}|"
        )
        are_right = [
            measure(
                name, arguments.pages, arguments.repeats, Path(mkdtemp("", name, folder)), urlwatch
            )
            for name in arguments.case or CASES
        ]
    if not all(are_right):
        sys.exit("Too few pages were skipped, or the changes found are not the real ones.")


if __name__ == "__main__":
    main()
