"""Runs the real `listings` command at a simulated time, each call in a process of its own."""

import gc
import multiprocessing
import os
import signal
import sys
import traceback
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from datetime import datetime
from importlib import import_module
from pathlib import Path
from pkgutil import walk_packages
from typing import Self

import time_machine

CRASHED = 70
KILLED = -signal.SIGPROF
_TIMEOUT_SECONDS = 1500
_NOT_FOR_CRAWLS = ("web", "llm", "browser", "demo", "cli.", "store.postgres", "scheduling.")
_LIBRARIES = (
    *("listings.cli.run", "listings.cli.crawling", "playhouse.migrations"),
    *("scrapy.core.engine", "scrapy.core.scheduler", "scrapy.core.downloader.handlers.http11"),
    *("scrapy.dupefilters", "scrapy.pqueues", "scrapy.squeues", "twisted.internet.asyncioreactor"),
    *("scrapy.logformatter", "scrapy.statscollectors", "rich._emoji_codes"),
)


class Launcher:
    """Enter it before any thread is started, since it forks."""

    def __enter__(self) -> Self:
        self._pool = ProcessPoolExecutor(1, multiprocessing.get_context("fork"))
        self._pool.submit(_preload).result()
        return self

    def __exit__(self, *exception: object) -> None:
        self._pool.shutdown()

    def run(
        self,
        arguments: Sequence[str],
        folder: Path,
        proxy: str,
        now: datetime,
        log: Path,
        killed_after: float = 0,
    ) -> tuple[int, float]:
        """The exit code and the seconds of CPU. `killed_after` is in those too."""
        return self._pool.submit(_fork, arguments, folder, proxy, now, log, killed_after).result()


def _preload() -> None:
    # The user's own database, settings and proxies must stay out of it.
    for name in list(os.environ):
        if name.startswith(("LISTINGS_", "SCRAPY_", "OPENAI_")) or name.lower().endswith("_proxy"):
            del os.environ[name]
    own = [m.name for m in walk_packages(import_module("listings").__path__, "listings.")]
    own = [name for name in own if not name.removeprefix("listings.").startswith(_NOT_FOR_CRAWLS)]
    import_module("listings.settings")
    defaults = import_module("scrapy.settings.default_settings")
    components = (
        *defaults.EXTENSIONS_BASE,
        *defaults.DOWNLOADER_MIDDLEWARES_BASE,
        *defaults.SPIDER_MIDDLEWARES_BASE,
    )
    for name in (*own, *_LIBRARIES, *(path.rpartition(".")[0] for path in components)):
        # Some need an extra that may not be installed.
        with suppress(ImportError):
            import_module(name)
    # It loads its plug-ins at the first address.
    import_module("apprise").Apprise.instantiate("json://localhost")
    # Otherwise a command's first full collection touches, and so copies, all that is loaded.
    gc.freeze()


def _fork(
    arguments: Sequence[str],
    folder: Path,
    proxy: str,
    now: datetime,
    log: Path,
    killed_after: float,
) -> tuple[int, float]:
    if child := os.fork():
        _, status, usage = os.wait4(child, 0)
        return os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime
    code = CRASHED
    try:
        signal.alarm(_TIMEOUT_SECONDS)
        # Nothing handles its signal, so the process ends as it would by SIGKILL.
        signal.setitimer(signal.ITIMER_PROF, killed_after)
        os.chdir(folder)
        os.environ["http_proxy"] = proxy
        output = os.open(log, os.O_WRONLY | os.O_CREAT | os.O_APPEND)
        os.dup2(output, 1)
        os.dup2(output, 2)
        time_machine.travel(now).start()
        import_module("listings.cli").main(list(arguments), prog_name="listings")
    except SystemExit as ending:
        code = int(ending.code or 0)
    except BaseException:
        traceback.print_exc()
    finally:
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(code)
