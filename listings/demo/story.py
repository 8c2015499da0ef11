"""Several days of a simulated market, played through the real spiders."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import time_machine
import yaml
from scrapy.settings import Settings

from listings.crawl.process import crawl_in_turn
from listings.demo.market import Market
from listings.demo.portal import Portal
from listings.demo.server import Server
from listings.spiders import JOBS
from listings.spiders.base import succeeded

DAYS = 5
# The last day is quiet, so that the removals before it can be confirmed.
_BUSY_DAYS = range(1, DAYS - 1)
_ROUND_HOURS = (0, 8, 16)
_FLATS = 120


class Story:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.start = datetime.now(UTC).replace(microsecond=0) - timedelta(days=DAYS)
        with time_machine.travel(self.start):
            self.market = Market(_FLATS)

    def play(self, settings: Settings) -> bool:
        """Whether every run was sound, to the end."""
        portal = Portal(self.market)
        with Server(portal) as server, time_machine.travel(self.start) as clock:
            sources = [{"id": "flats", "url": server.origin + portal.layout.search_path()}]
            (self.folder / "sources.yaml").write_text(yaml.safe_dump({"sources": sources}))
            settings.setdict(self._own_settings(), priority="cmdline")
            crawlers = crawl_in_turn(settings, self._crawls(clock))
        return len(crawlers) == DAYS * len(_ROUND_HOURS) * len(JOBS) and all(
            map(succeeded, crawlers)
        )

    def _own_settings(self) -> dict[str, Any]:
        return {
            "LISTINGS_SOURCES": str(self.folder / "sources.yaml"),
            "LISTINGS_DATA_DIR": str(self.folder),
            "LISTINGS_DATABASE_URL": None,
            "DOWNLOAD_DELAY": 0,
            "AUTOTHROTTLE_ENABLED": False,
            "HTTPPROXY_ENABLED": False,
        }

    def _crawls(self, clock: time_machine.Traveller) -> Iterator[tuple[str, dict[str, Any]]]:
        for day in range(DAYS):
            for hour in _ROUND_HOURS:
                clock.move_to(self.start + timedelta(days=day, hours=hour))
                if hour == 0 and day in _BUSY_DAYS:
                    self.market.pass_day(arrivals=3, repricings=2, edits=1, removals=2)
                yield from ((job, {}) for job in JOBS)
