"""Running real commands in a project folder, and what each of them cost."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

BIN = Path(sys.executable).parent
IMPATIENT = {"DOWNLOAD_DELAY": 0, "AUTOTHROTTLE_ENABLED": False}
# A child starts with its parent's peak memory, so a small process stands between them.
_METER = """
import os, sys
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss, file=sys.stderr)
sys.exit(os.waitstatus_to_exitcode(status))
"""
_RSS_UNIT = 1 if sys.platform == "darwin" else 1024


@dataclass(frozen=True)
class Cost:
    # User and system time, start-up included.
    seconds: float
    peak_megabytes: float


def run(command: list[object], folder: Path, *, failing_with: str | None = None) -> Cost:
    """Its output is left in the folder, as `output`."""
    environment = {
        name: value
        for name, value in os.environ.items()
        # An installed program has its bytecode.
        if not name.startswith(("LISTINGS_", "SCRAPY_", "PYTHONDONTWRITE", "PYTHONUNBUFFERED"))
        and not name.lower().endswith("_proxy")
    }
    with (folder / "output").open("wb") as output:
        done = subprocess.run(
            [sys.executable, "-S", "-c", _METER, *map(str, command)],
            cwd=folder,
            env=environment,
            stdout=output,
            stderr=subprocess.PIPE,
            text=True,
        )
    if bool(done.returncode) != bool(failing_with) or (failing_with or "") not in done.stderr:
        sys.exit(f"{command[0]} did not end as it should:\n{done.stderr[-3000:]}")
    seconds, peak = done.stderr.split()[-2:]
    return Cost(float(seconds), int(peak) * _RSS_UNIT / 1e6)


def options(settings: dict[str, Any]) -> list[str]:
    return [f"-s{name}={value}" for name, value in settings.items()]


class Project:
    def __init__(self, folder: Path, *sources: dict[str, Any]) -> None:
        self.folder = folder
        folder.mkdir()
        (folder / "scrapy.cfg").write_text("[settings]\ndefault = listings.settings\n")
        (folder / "sources.yaml").write_text(yaml.safe_dump({"sources": list(sources)}))

    def crawl(self, spider: str, **settings: Any) -> Cost:
        return run([BIN / "scrapy", "crawl", spider, *options(IMPATIENT | settings)], self.folder)

    def listings(self, *arguments: str, **settings: Any) -> Cost:
        return run([BIN / "listings", *arguments, *options(IMPATIENT | settings)], self.folder)

    def export(self, what: str) -> list[dict[str, Any]]:
        self.listings("export", what)
        return list(json.loads((self.folder / "output").read_bytes()))
