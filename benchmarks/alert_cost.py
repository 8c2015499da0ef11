"""What alerts cost in CPU and in messages, through the real commands.

python -m benchmarks.alert_cost
"""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import yaml

from benchmarks.commands import Project
from listings.demo.market import Market
from listings.demo.portal import Portal
from listings.demo.server import Call, Reply, Server

_PAGE_SIZE = 50
_SECONDS_FOR_AN_ADVERT = 0.1


@dataclass
class Trial:
    project: Project
    market: Market
    receiver: Server

    def tell(self, rules: list[dict[str, Any]]) -> None:
        path = self.project.folder / "sources.yaml"
        path.write_text(yaml.safe_dump(yaml.safe_load(path.read_text()) | {"alerts": rules}))

    def address(self, scheme: str, name: object) -> str:
        return f"{self.receiver.origin.replace('http', scheme)}/{name}"

    def discover(self, arrivals: int, details: int) -> float:
        for _ in range(arrivals):
            self.market.add()
        return self.project.crawl("discovery", LISTINGS_DISCOVERY_MAX_DETAILS=details).seconds


@contextmanager
def after_a_baseline(size: int = _PAGE_SIZE) -> Iterator[Trial]:
    portal = Portal(Market(size), _PAGE_SIZE)

    def slowly(call: Call) -> Reply:
        time.sleep(_SECONDS_FOR_AN_ADVERT * bool(portal.layout.advert_id(call)))
        return portal(call)

    with TemporaryDirectory() as folder, Server(slowly) as site, Server(lambda _: Reply()) as hook:
        source = {"id": "flats", "url": site.origin + portal.layout.search_path()}
        trial = Trial(Project(Path(folder) / "project", source), portal.market, hook)
        trial.discover(0, details=0)
        yield trial


def many_rules(changes: int, rules: int) -> tuple[float, int]:
    """Each rule has an address of its own, and wants every change."""
    with after_a_baseline(changes) as trial:
        trial.tell([{"to": trial.address("json", n), "max_price": 10**7 + n} for n in range(rules)])
        for flat in trial.market.live:
            trial.market.reprice(
                flat, int(flat.price or 0) * trial.market.random.randint(90, 98) // 100
            )
        cost = trial.project.crawl("sweep", LISTINGS_SWEEP_MAX_DETAILS=0, LISTINGS_SWEEP_PAGES=100)
        return cost.seconds, len(trial.receiver.calls)


def waiting_for_pages(keys: dict[str, Any]) -> float:
    with after_a_baseline() as trial:
        trial.tell([{"to": trial.address("json", "hook"), **keys}])
        return trial.discover(600, details=600)


def flood() -> tuple[int, int]:
    """The messages, and the bytes of the longest."""
    with after_a_baseline() as trial:
        trial.tell([{"to": trial.address("ntfy", "topic")}])
        trial.discover(3000, details=0)
        texts = [json.loads(call.body)["message"] for call in trial.receiver.calls]
        return len(texts), max(len(text.encode()) for text in texts)


def main() -> None:
    for changes, rules in ((60, 5), (600, 1), (600, 50)):
        seconds, messages = many_rules(changes, rules)
        print(f"{changes} changes, {rules} rules: {seconds:.1f} s, {messages} messages", flush=True)
    at_once, held = (waiting_for_pages(keys) for keys in ({}, {"exclude_words": "auction"}))
    print(f"600 alerts: {at_once:.1f} s at once, {held:.1f} s held, {held / at_once:.2f} times")
    messages, longest = flood()
    print(f"3,000 new listings to ntfy: {messages} messages of up to {longest:,} bytes")


if __name__ == "__main__":
    main()
