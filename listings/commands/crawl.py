"""`scrapy crawl`, with clear errors and an exit status that tells the truth."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from scrapy.commands import crawl
from scrapy.exceptions import UsageError
from scrapy.settings import Settings

from listings.errors import UserError
from listings.runtime.feed_names import refuse_spoiling_appends
from listings.runtime.process import shorten_logs
from listings.runtime.scrapy_settings import check_scrapy_settings, refuse_replays


@contextmanager
def exit_on_mistake(settings: Settings | None = None) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        print(f"Error: {error}", file=sys.stderr)
        # Under scrapyd that is the job's log, and nobody sees standard error.
        if log := settings and settings["LOG_FILE"]:
            with suppress(OSError), Path(log).open("a", encoding="utf-8") as file:
                file.write(f"Error: {error}\n")
        sys.exit(2)


def prepare(settings: Settings) -> None:
    check_scrapy_settings(settings)
    shorten_logs(settings)


class Command(crawl.Command):
    settings: Settings

    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        with exit_on_mistake(self.settings):
            super().process_options(args, opts)
            prepare(self.settings)
            for spider in args:
                refuse_spoiling_appends(self.settings, spider, opts.spargs)

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        with exit_on_mistake(self.settings):
            self._crawl(args, opts)

    def _crawl(self, args: list[str], opts: argparse.Namespace) -> None:
        from listings.runtime.plan import plan_from_arguments
        from listings.spiders.base import JobSpider, succeeded

        assert self.crawler_process
        loader = self.crawler_process.spider_loader
        if len(args) != 1 or args[0] not in loader.list():
            raise UsageError(f"name one spider: {', '.join(loader.list())}", print_help=False)
        if not issubclass(loader.load(args[0]), JobSpider):
            super().run(args, opts)
            return
        refuse_replays(self.settings)
        plan = plan_from_arguments(opts.spargs, self.settings)
        crawler = self._create_crawler(args[0])
        self.crawler_process.crawl(crawler, **opts.spargs | {"_plan": plan})
        self.crawler_process.start()
        self.exitcode = 0 if succeeded(crawler) else 1
