"""The user's project folder, and the real commands that are run in it."""

import json
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import yaml

from benchmarks.commands import IMPATIENT, options
from benchmarks.fresh.launcher import KILLED, Launcher
from benchmarks.hunt.receiver import rules
from listings.config.settings import Config
from listings.store.database import disconnect
from listings.web.app import create_app

# The sites and the receiver are on addresses of their own, which a redirect may lead to.
_SETTINGS = IMPATIENT | {"DOWNLOAD_ALLOWED_NETWORKS": "127.0.0.0/8"}


class Project:
    def __init__(self, folder: Path, launcher: Launcher, receiver: str) -> None:
        self.folder, self._launcher, self._receiver = folder, launcher, receiver
        self.database, self.log = folder / "data" / "listings.db", folder / "listings.log"
        self.cpu_seconds = 0.0
        folder.mkdir(parents=True)
        (folder / "scrapy.cfg").write_text("[settings]\ndefault = listings.settings\n")
        self.log.touch()

    def watch(self, sources: Sequence[Mapping[str, object]]) -> None:
        contents = {"sources": list(sources), "alerts": rules(self._receiver)}
        (self.folder / "sources.yaml").write_text(yaml.safe_dump(contents))

    def listings(self, *arguments: str, killed_after: float = 0, **settings: object) -> int:
        """Its exit code. 1 is a job's failure, and anything worse ends the benchmark."""
        now, logged = datetime.now(UTC), self.log.stat().st_size
        settings = _SETTINGS | {"LISTINGS_SEMANTIC_MODEL": "off"} | settings
        code, seconds = self._launcher.run(
            [*arguments, *options(settings)], self.folder, "", now, self.log, killed_after
        )
        self.cpu_seconds += seconds
        with self.log.open("rb") as log:
            log.seek(logged)
            said = log.read().decode(errors="replace")
        if code not in (0, 1, KILLED) or "Traceback" in said:
            command = " ".join(arguments)
            raise SystemExit(f"`listings {command}` broke at {now} ({code}):\n{said[-4000:]}")
        return code

    def export(self, what: str) -> Iterator[dict[str, Any]]:
        output = self.folder / f"{what}.jsonl"
        arguments = ["export", what, "--format", "jsonl"]
        self._launcher.run(arguments, self.folder, "", datetime.now(UTC), output)
        with output.open(encoding="utf-8") as lines:
            yield from map(json.loads, lines)
        output.unlink()

    def on_offer(self) -> int:
        """How many adverts the dashboard's API lists as active."""
        paths = {
            "LISTINGS_SOURCES": self.folder / "sources.yaml",
            "LISTINGS_DATA_DIR": self.database.parent,
        }
        config = Config.from_settings(paths)
        client, path = create_app(config).test_client(), "/api/listings?status=active&limit=100"
        found = 0
        while path:
            page = client.get(path).json
            found += len(page["items"])
            path = page["next"]
        disconnect()
        return found
