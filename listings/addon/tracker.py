"""Follows each request to its response and its items, and decides what is skipped and dropped."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem, IgnoreRequest
from scrapy.http import Response
from twisted.python.failure import Failure

from listings.addon import conditional, queries, versions
from listings.addon.item_fields import NoListing, advert_of
from listings.addon.json_values import NoJsonForm
from listings.addon.page_hashes import addresses_of, callback_name, page_key
from listings.addon.problems import logger
from listings.addon.records import Scraped
from listings.addon.run import Run
from listings.addon.spider_code import arguments_hash, code_hash
from listings.addon.versions import Version
from listings.addon.visit import GONE, Visit
from listings.items import LONG_AGO, Snapshot
from listings.property.queries.identity import KnownListings
from listings.store import pages
from listings.store.database import StoreError
from listings.urls import site_of, url_key

# In meta while a request waits, since JOBDIR keeps only that. One without it has no callback.
_SCHEDULED = "_listings_scheduled"
_YES, _NO = ("1", "true", "yes", "on"), ("0", "false", "no", "off", "none", "")


class Unchanged(DropItem):
    """The item is as the spider last yielded it."""


@dataclass
class _Item:
    """One on its way through the pipelines. Those of `start` and of errbacks have no visit."""

    visit: Visit | None
    scraped: Scraped | None = None


# What this task is working on. Scrapy tells a pipeline or a downloader middleware neither.
_calling: ContextVar[Visit | None] = ContextVar("calling", default=None)
_item: ContextVar[_Item] = ContextVar("item")


@dataclass
class _Page:
    """What was looked up for a request before it left."""

    key: str | None
    stored: Snapshot | None


class Tracker:
    def __init__(self, crawler: Crawler, spider: Spider) -> None:
        """Raises UserError if the settings or sources.yaml are wrong."""
        self._crawler, self._spider = crawler, spider
        self._force, self._arguments = _is_forced(spider), arguments_hash(spider)
        self.run = Run(crawler, spider, self._arguments)
        self._asks_for_304 = conditional.is_safe_under(crawler.settings)
        self._pages: WeakKeyDictionary[Request, _Page] = WeakKeyDictionary()
        # A visit holds its response, so it is kept here only until it is committed.
        self._visits: dict[Response, Visit] = {}
        # By an item's id, since items cannot be hashed: the visits that have yielded it.
        self._origins: dict[int, list[tuple[object, Visit]]] = {}
        # What each listing was last yielded as in this run, committed or not.
        self._last_yielded: dict[int, int] = {}
        # Scrapy follows only the first redirect to a page, and expired adverts often share one.
        self._gone: set[str] = set()
        self._unfollowed: dict[str, list[str]] = defaultdict(list)
        for signal, receiver in (
            (signals.request_scheduled, self._note_scheduled),
            (signals.request_dropped, self._note_unfollowed),
            (signals.spider_error, self._note_spider_error),
            (signals.item_scraped, self._note_stored_item),
            (signals.item_dropped, self._note_dropped_item),
            (signals.item_error, self._note_failed_item),
            (signals.spider_closed, self._close),
        ):
            crawler.signals.connect(receiver, signal)

    async def open(self) -> None:
        # Not sooner, so that the project's pipelines and middlewares are loaded and count too.
        self._code = code_hash(self._spider)
        self._reader = f"{self._code} {self._arguments}"
        await self.run.start(self._code)

    def before_download(self, request: Request) -> None:
        conditional.remove(request)
        if request.meta.pop(_SCHEDULED, False):
            # Before other middlewares leave their own values in its meta.
            page = self._pages[request] = self._look_up(request)
            if page.stored and self._asks_for_304:
                conditional.add(request, page.stored)
        elif not request.meta.get("dont_obey_robotstxt"):
            # A callback may await a request of its own, and its items then depend on that page.
            _note_request()

    def note_failed_download(self, request: Request, error: Exception) -> None:
        conditional.remove(request)
        if self._pages.pop(request, None) and not isinstance(error, IgnoreRequest):
            self.run.problems.fail_page(f"a download ended with {type(error).__name__}")

    def is_skipped(self, request: Request, response: Response) -> bool:
        """Otherwise its visit begins, unless it is for no callback, as robots.txt is."""
        if not (page := self._pages.pop(request, None)):
            return False
        visit = self._new_visit(request, response, page)
        is_not_modified = conditional.remove(request) and response.status == 304
        seen = page.stored if is_not_modified else visit.unchanged_as()
        if not visit.is_cached:
            self._note_status(request, 200 if seen else response.status)
        if not (seen and page.key):
            self.run.counts.processed_pages += 1
            self._visits[response] = visit
            return False
        self.run.count_skipped()
        if not visit.is_cached:
            self.run.commit_skipped(page.key, None if seen == page.stored else seen)
        return True

    def begin_callback(self, response: Response) -> None:
        _calling.set(self._visits.get(response))

    def visit_of(self, response: Response) -> Visit | None:
        return self._visits.get(response)

    def note_output(self, response: Response, output: object) -> None:
        """For what leaves the last spider middleware."""
        if output is None:
            return
        if not (visit := self._visits.get(response)):
            # A middleware has recovered from an error, after the callback had seemed to end.
            assert response.request
            visit = self._new_visit(response.request, response, self._look_up(response.request))
            visit.is_incomplete, self._visits[response] = True, visit
        if isinstance(output, Request):
            visit.led_to_requests = True
        else:
            visit.items_in_pipelines += 1
            self._origins.setdefault(id(output), []).append((output, visit))

    def end_callback(self, response: Response, *, has_failed: bool) -> None:
        if visit := self._visits.get(response):
            visit.is_incomplete |= has_failed
            visit.is_in_callback = False
            self._commit_if_done(visit)

    def begin_item(self, item: object) -> None:
        # What a pipeline downloads is no request of the callback's.
        _calling.set(None)
        origins = self._origins.pop(id(item), [])
        _item.set(_Item(origins.pop(0)[1] if origins else None))
        if origins:
            self._origins[id(item)] = origins

    def is_unchanged(self, item: object) -> bool:
        """Takes an item that has passed the project's pipelines. Only a sound one can be."""
        visit = _item.get().visit
        if visit and visit.response.status in GONE:
            return False
        scraped, is_sound = self._read(item, visit)
        if visit and not is_sound:
            visit.is_incomplete = True
        if scraped is None:
            return False
        _item.get().scraped = scraped
        if visit:
            visit.items.append(scraped)
        with self._storing():
            return self._is_known(scraped) and is_sound and not self._force
        return False

    def _read(self, item: object, visit: Visit | None) -> tuple[Scraped | None, bool]:
        page_url = visit.response.url if visit else None
        try:
            advert, wrong = advert_of(item, page_url)
        except NoListing as reason:
            self.run.problems.warn(
                "an item has no usable `url`",
                f"An item{f' from {page_url}' if page_url else ''} is not stored, since {reason}.",
            )
            return None, False
        for name, problem in wrong.items():
            self.run.problems.warn(
                f"an item's `{name}` was left out",
                f"The `{name}` of {advert.url} {problem}. The item is stored without it.",
            )
        version = Version(
            source=self.run.source,
            callback=visit.callback if visit else "start",
            page=visit.key if visit else None,
            own_page=None,
            hashes=versions.value_hashes(advert),
            code=self._code,
            input_hash=None,
            run_id=self.run.id,
        )
        return Scraped(advert, version), not wrong

    def _is_known(self, scraped: Scraped) -> bool:
        advert, version = scraped.advert, scraped.version
        identity = hash((url_key(advert.url), advert.external_id))
        values, last = hash(frozenset(version.hashes.items())), self._last_yielded.get(identity)
        self._last_yielded[identity] = values
        if values == last:
            return True
        known = KnownListings(site_of(advert.url), version.source, self.run.reader, [advert])
        row = known.find(advert)
        if row is None or not row.is_active:
            return False
        return versions.is_unchanged(version, queries.versions([row.id])[row.id])

    def _look_up(self, request: Request) -> _Page:
        fingerprint = self._crawler.request_fingerprinter.fingerprint(request)
        try:
            key = page_key(self.run.source, request, fingerprint)
        except NoJsonForm as what:
            self.run.problems.remark(f"Requests that pass {what} to a callback are never skipped.")
            return _Page(None, None)
        stored = None
        with self._storing():
            stored = None if self._force else pages.snapshot(key)
        return _Page(key, stored if stored and stored.reader == self._reader else None)

    def _new_visit(self, request: Request, response: Response, page: _Page) -> Visit:
        return Visit(
            request=request,
            response=response,
            callback=callback_name(request),
            key=page.key,
            reader=self._reader,
            problems=self.run.problems,
            stored=page.stored,
        )

    def _note_status(self, request: Request, status: int) -> None:
        if status in GONE:
            *earlier, last = addresses_of(request)
            self._gone.add(last)
            with self._storing():
                self.run.commit_gone([*earlier, last, *self._unfollowed.pop(last, ())])
        elif status >= 400:
            self.run.problems.fail_with_status(status)
        elif status < 300:
            self.run.note_answer()

    def _commit_if_done(self, visit: Visit) -> None:
        if visit.is_in_callback or visit.items_in_pipelines:
            return
        del self._visits[visit.response]
        # Without items there is at most a hash to clear.
        if visit.items or visit.stored or (self._force and visit.key):
            items = visit.located_items()
            self.run.commit_read(items, visit.key, visit.snapshot(), visit.copied_at)

    @contextmanager
    def _storing(self) -> Iterator[None]:
        """The crawl goes on without the database, skipping and dropping nothing."""
        try:
            yield
        except StoreError as error:
            self.run.fail_to_store(error)

    def _note_scheduled(self, request: Request) -> None:
        request.meta[_SCHEDULED] = True
        if not {"redirect_times", "retry_times"} & request.meta.keys():
            # A callback may hand a request to the engine, instead of yielding it.
            _note_request()

    def _note_unfollowed(self, request: Request) -> None:
        if "redirect_urls" not in request.meta:
            return
        *earlier, last = addresses_of(request)
        if last in self._gone:
            with self._storing():
                self.run.commit_gone(earlier)
        else:
            self._unfollowed[last] += earlier

    def _note_spider_error(self, failure: Failure) -> None:
        self.run.problems.fail(f"the spider raised {type(failure.value).__name__}")

    def _note_failed_item(self, failure: Failure, response: object) -> None:
        self.run.problems.fail(f"a pipeline raised {type(failure.value).__name__}")
        self._end_item(response, is_lost=True)

    def _note_dropped_item(self, exception: Exception, response: object) -> None:
        self._end_item(response, is_lost=not isinstance(exception, Unchanged))

    def _note_stored_item(self, response: object) -> None:
        self._end_item(response, is_lost=False)

    def _end_item(self, response: object, *, is_lost: bool) -> None:
        item = _item.get()
        is_from_error = isinstance(response, Failure) or getattr(response, "status", 200) >= 400
        self.run.found_any |= not is_from_error
        if visit := item.visit:
            visit.is_incomplete |= is_lost
            visit.items_in_pipelines -= 1
            self._commit_if_done(visit)
        elif item.scraped:
            self.run.commit_read([item.scraped], None, None, LONG_AGO if is_from_error else None)

    async def _close(self, reason: str) -> None:
        await self.run.finish(reason)


def _note_request() -> None:
    if (visit := _calling.get()) and visit.is_in_callback:
        visit.led_to_requests = True


def _is_forced(spider: Spider) -> bool:
    given = str(vars(spider).get("force", False)).lower()
    if given not in (*_YES, *_NO):
        # The spider may have a use of its own for the name.
        logger.warning("-a force is %r, not true or false, so unchanged pages are skipped.", given)
    return given in _YES
