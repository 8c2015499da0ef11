"""Fetching one page outside any run, as politely as a crawl would, and storing nothing."""

from collections.abc import AsyncIterator
from typing import Any

from scrapy import Spider
from scrapy.settings import Settings

from listings.browser import enable_rendering
from listings.crawl.download import NotFound, download
from listings.crawl.plan import Target
from listings.crawl.problems import Problem
from listings.crawl.process import crawl_in_turn
from listings.middlewares.decoding import page_of
from listings.readers.page import Page


class _OnePageSpider(Spider):
    name = "one page"
    target: Target
    answer: Page | NotFound | Problem = Problem("it was stopped before the page came")

    async def start(self) -> AsyncIterator[Any]:
        try:
            response = await download(self.crawler, self.target.source.url, self.target.meta)
            self.answer = page_of(response, self.target.meta)
        except (NotFound, Problem) as error:
            self.answer = error
        # Scrapy wants a generator, and there is nothing to hand to it.
        return
        yield


def fetch_page(settings: Settings, target: Target) -> Page:
    """Raises NotFound or Problem. Twisted allows one call in a process."""
    if target.source.render:
        enable_rendering(settings)
    (crawler,) = crawl_in_turn(settings, [(_OnePageSpider, {"target": target})])
    assert isinstance(crawler.spider, _OnePageSpider)
    if isinstance(crawler.spider.answer, Exception):
        raise crawler.spider.answer
    return crawler.spider.answer
