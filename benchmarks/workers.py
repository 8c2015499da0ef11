"""Throughput of 1, 2 and 4 workers against slow portals, on a PostgreSQL that it starts.

python -m benchmarks.workers
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import yaml

from listings.demo.market import Market
from listings.demo.portal import Portal
from listings.demo.server import Call, Reply, Server
from tests.support.postgres import PostgresServer, query

PAGE_SIZE = 20
SETTINGS = {
    "DOWNLOAD_DELAY": 0,
    "AUTOTHROTTLE_ENABLED": 0,
    "LOG_LEVEL": "WARNING",
    "LISTINGS_CRAWLS_AT_ONCE": 2,
    "LISTINGS_DISCOVERY_MAX_DETAILS": 0,
}


def slow_portal(pages: int, seconds: float) -> Server:
    portal = Portal(Market(pages * PAGE_SIZE), PAGE_SIZE)

    def answer(call: Call) -> Reply:
        time.sleep(seconds)
        return portal(call)

    return Server(answer)


def pages_a_minute(url: str, workers: int, options: argparse.Namespace) -> float:
    """From the first run's start to the last one's end, with the workers' own start left out."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        portals = [
            stack.enter_context(slow_portal(options.pages, options.seconds))
            for _ in range(options.sources)
        ]
        sources = [{"id": f"s{n}", "url": f"{p.origin}/flats"} for n, p in enumerate(portals)]
        (folder / "sources.yaml").write_text(yaml.safe_dump({"sources": sources}))
        # The sweeps that would follow are given nothing to do.
        settings = SETTINGS | {"LISTINGS_SWEEP_PAGES": 0, "LISTINGS_SWEEP_MAX_DETAILS": 0}
        program = str(Path(sys.executable).with_name("listings"))
        environment = os.environ | {"LISTINGS_DATABASE_URL": url}
        subprocess.run([program, "status"], cwd=folder, env=environment, capture_output=True)
        for _ in range(workers):
            command = [program, "worker", *(f"-s{n}={value}" for n, value in settings.items())]
            worker = stack.enter_context(subprocess.Popen(command, cwd=folder, env=environment))
            stack.callback(worker.terminate)
        done = "from run where run_type = 'discovery' and status = 'finished'"
        while query(url, f"select count(*) {done}")[0][0] < options.sources:
            if worker.poll() is not None:
                sys.exit("A worker has ended.")
            time.sleep(1)
        span = "max(finished_at)::timestamptz - min(started_at)::timestamptz"
        ((pages, took),) = query(url, f"select sum(processed_pages), {span} {done}")
    assert pages == options.sources * options.pages
    return float(pages) / took.total_seconds() * 60


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sources", type=int, default=16)
    parser.add_argument("--pages", type=int, default=10)
    parser.add_argument("--seconds", type=float, default=2, help="for each answer")
    options = parser.parse_args()
    print("| Workers | Result pages a minute | Ratio |\n|--:|--:|--:|")
    with PostgresServer() as server:
        rates: list[float] = []
        for workers in (1, 2, 4):
            rates.append(pages_a_minute(server.create(), workers, options))
            print(f"| {workers} | {rates[-1]:.0f} | {rates[-1] / rates[0]:.2f} |", flush=True)


if __name__ == "__main__":
    main()
