"""The user's project folder, and the real commands that are run in it."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path

import yaml

from benchmarks.commands import IMPATIENT, options
from benchmarks.fresh.launcher import KILLED, Launcher
from benchmarks.hunt.receiver import rules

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
