"""A user's project folder, and the real commands run in it under a clock that the test moves.

Each command is its own process, forked from one that has the libraries imported already.
"""

import json
import multiprocessing
import os
import runpy
import sqlite3
import sys
import tempfile
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

import time_machine
import yaml

from tests.support import postgres

_processes = multiprocessing.get_context("forkserver")
_processes.set_forkserver_preload(
    [
        *(
            __name__,
            "listings.cli.run",
            "listings.cli.crawling",
            "listings.cli.export",
            "listings.cli.status",
        ),
        *("listings.spiders.discovery", "listings.spiders.sweep", "listings.spiders.verification"),
        *("listings.readers.automatic.parts", "listings.readers.automatic.order"),
        *("listings.readers.events.reading", "listings.readers.stencils.cutter"),
        *("apprise", "extruct", "openai", "openai.resources.chat", "scrapy.cmdline"),
        *("scrapy.commands.shell", "scrapy.core.engine", "scrapy.extensions.feedexport"),
        *("scrapy.core.downloader.handlers.http11", "twisted.internet.asyncioreactor"),
        "tests.support.preloaded",
    ]
)
_TIMEOUT = 600
_IMPATIENT = {"DOWNLOAD_DELAY": 0, "AUTOTHROTTLE_ENABLED": False}


def _execute(argv, folder, environment, now, outputs):
    os.chdir(folder)
    for name in list(os.environ):
        if name.startswith(("LISTINGS_", "OPENAI_")) or name.lower().endswith("_proxy"):
            del os.environ[name]
    os.environ.update(environment)
    for descriptor, path in enumerate(outputs, start=1):
        os.dup2(os.open(path, os.O_WRONLY), descriptor)
    time_machine.travel(now).start()
    sys.argv = argv
    runpy.run_path(str(Path(sys.executable).with_name(argv[0])), run_name="__main__")


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


class Running:
    def __init__(self, argv, folder, environment, now):
        self._outputs = [tempfile.NamedTemporaryFile() for _ in range(2)]  # noqa: SIM115
        names = [output.name for output in self._outputs]
        self.process = _processes.Process(
            target=_execute, args=(argv, folder, environment, now, names)
        )
        self.process.start()

    def wait(self):
        self.process.join(_TIMEOUT)
        if self.process.is_alive():
            self.process.kill()
        out, err = (output.read().decode() for output in self._outputs)
        for output in self._outputs:
            output.close()
        assert self.process.exitcode is not None, f"it did not end:\n{err}"
        return Result(self.process.exitcode, out, err)


class Project:
    def __init__(self, folder):
        self.folder = folder
        self.now = datetime(2027, 3, 1, 9, tzinfo=UTC)
        self.settings = dict(_IMPATIENT)
        self.environment = {}
        self.database_url = None
        self._sections = {}
        (folder / "scrapy.cfg").write_text("[settings]\ndefault = listings.settings\n")

    def use_database(self, url):
        """Every command and `sql` use this PostgreSQL database from now on. None is SQLite."""
        self.database_url = url

    def watch(self, *sources):
        self._write(sources=list(sources))

    def tell(self, *rules):
        self._write(alerts=list(rules))

    def _write(self, **sections):
        self._sections |= sections
        (self.folder / "sources.yaml").write_text(
            yaml.safe_dump(self._sections, allow_unicode=True), encoding="utf-8"
        )

    def advance(self, **duration):
        self.now += timedelta(**duration)

    def start(self, *argv, **settings):
        """Lower-case settings are short for LISTINGS_*."""
        named = {n if n.isupper() else f"LISTINGS_{n.upper()}": v for n, v in settings.items()}
        options = [f"-s{name}={value}" for name, value in (self.settings | named).items()]
        # Commands take some time, and the next one must not start before this one ended.
        self.advance(minutes=1)
        database = {"LISTINGS_DATABASE_URL": self.database_url} if self.database_url else {}
        environment = database | self.environment
        return Running([*map(str, argv), *options], self.folder, environment, self.now)

    def listings(self, *arguments, **settings):
        return self.start("listings", *arguments, **settings).wait()

    def scrapy(self, *arguments, **settings):
        return self.start("scrapy", *arguments, **settings).wait()

    def crawl(self, spider, *arguments, status="finished", **settings):
        """Run one job, check how it ended, and return its run record with its log and feed."""
        result = self.scrapy("crawl", spider, "-O", "feed.json", *arguments, **settings)
        assert "Traceback" not in result.err, result.err
        run = self.export("runs")[-1]
        assert (run["run_type"], run["status"]) == (spider, status), result.err
        assert result.code == (0 if status in ("finished", "skipped") else 1), result.err
        feed = json.loads((self.folder / "feed.json").read_text(encoding="utf-8"))
        return {**run, "log": result.err, "feed": feed}

    def export(self, what, *arguments):
        return self.listings("export", what, *arguments).json

    def stored(self):
        return {listing["external_id"]: listing for listing in self.export("listings")}

    def news(self, *kinds):
        """The changes outside the baseline, or only those of some kinds."""
        changes = [change for change in self.export("changes") if not change["baseline"]]
        return [change for change in changes if not kinds or change["kind"] in kinds]

    def kinds(self):
        return [change["kind"] for change in self.news()]

    def sql(self, query):
        if self.database_url:
            return postgres.query(self.database_url, query)
        with closing(sqlite3.connect(self.folder / "data" / "listings.db")) as database, database:
            return database.execute(query).fetchall()
