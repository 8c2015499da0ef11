"""`scrapy crawl`, with clear errors and an exit status that tells the truth."""

import argparse
import os
import sys
from pathlib import Path
from urllib.parse import urlsplit

from scrapy.commands import crawl
from scrapy.exceptions import UsageError
from scrapy.settings import Settings

from listings.crawl.plan import make_plan
from listings.crawl.process import shorten_logs
from listings.errors import UserError
from listings.spiders.base import JobSpider, parse_arguments, succeeded


class Command(crawl.Command):
    settings: Settings

    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        super().process_options(args, opts)
        shorten_logs(self.settings)

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        assert self.crawler_process
        loader = self.crawler_process.spider_loader
        if len(args) != 1 or args[0] not in loader.list():
            raise UsageError(f"name one spider: {', '.join(loader.list())}", print_help=False)
        if not issubclass(loader.load(args[0]), JobSpider):
            super().run(args, opts)
            return
        try:
            source, _ = parse_arguments(opts.spargs)
            for uri in self.settings.getdict("FEEDS"):
                _check_writable(str(uri))
            make_plan(self.settings, source)
        except UserError as error:
            print(f"Error: {error}", file=sys.stderr)
            self.exitcode = 2
            return
        crawler = self._create_crawler(args[0])
        self.crawler_process.crawl(crawler, **opts.spargs)
        self.crawler_process.start()
        self.exitcode = 0 if succeeded(crawler) else 1


def _check_writable(uri: str) -> None:
    """Beforehand, because a run's changes would not be in the next run's feed."""
    if urlsplit(uri).scheme:
        return
    path = Path(uri).absolute()
    nearest = next(place for place in (path, *path.parents) if place.exists())
    if nearest.is_dir() == (nearest == path) or not os.access(nearest, os.W_OK):
        raise UserError(f"The feed {uri} cannot be written. Check its folder and permissions.")
