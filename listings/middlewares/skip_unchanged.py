"""Drops a response that says what the stored one said, before anything is extracted from it."""

import logging
from dataclasses import dataclass, replace
from functools import cached_property

from scrapy import Request
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response, TextResponse

from listings.html.fingerprint import body_digest
from listings.html.page import Page
from listings.items import RunCounts, Snapshot
from listings.middlewares.decoding import page_of
from listings.middlewares.same_content import Fingerprints as Fingerprints
from listings.middlewares.time_limit import reading_time
from listings.store import pages

logger = logging.getLogger(__name__)

_CONDITIONS = ("If-None-Match", "If-Modified-Since")


@dataclass(kw_only=True)
class Visit:
    """Put under `meta["visit"]` to have a request checked."""

    key: str
    reader: str
    fingerprints: Fingerprints
    force: bool
    # The last answer may have been a cache's.
    is_repeated: bool = False
    # Left here for a response that passes, so that it is parsed and hashed only once.
    page: Page | None = None
    snapshot: Snapshot | None = None

    @cached_property
    def stored(self) -> Snapshot | None:
        stored = None if self.force else pages.snapshot(self.key)
        return stored if stored and stored.reader == self.reader else None


class Unchanged(IgnoreRequest):
    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__("unchanged")
        # With the validators of this response.
        self.snapshot = snapshot


class SkipUnchangedMiddleware:
    """It only compares. Hashes are saved by the pipeline, together with what they cover."""

    def process_request(self, request: Request) -> None:
        if "visit" not in request.meta:
            return
        # A redirect copies the headers, and another page's 304 would hide that this one is gone.
        for header in _CONDITIONS:
            request.headers.pop(header, None)
        if request.meta["visit"].is_repeated:
            request.headers["Cache-Control"] = "no-cache"
        stored = request.meta["visit"].stored
        if stored and stored.url == request.url:
            for header, value in zip(_CONDITIONS, (stored.etag, stored.last_modified), strict=True):
                if value:
                    request.headers[header] = value.encode("latin-1")

    def process_response(self, request: Request, response: Response) -> Response:
        visit: Visit | None = request.meta.get("visit")
        if visit is None:
            return response
        stored = visit.stored
        if stored and response.status == 304 and any(h in request.headers for h in _CONDITIONS):
            raise _skip(request, stored)
        if response.status != 200 or not isinstance(response, TextResponse):
            return response

        snapshot = Snapshot(
            url=response.url,
            reader=visit.reader,
            body_hash=body_digest(response.url, response.body),
            etag=_header(response, "ETag"),
            last_modified=_header(response, "Last-Modified"),
        )
        if stored and stored.body_hash == snapshot.body_hash:
            raise _skip(request, replace(snapshot, quick_hash=stored.quick_hash, hash=stored.hash))
        visit.page = page_of(response, request.meta)
        with reading_time():
            visit.snapshot, is_unchanged = visit.fingerprints.compare(visit.page, snapshot, stored)
        if is_unchanged:
            raise _skip(request, visit.snapshot)
        return response


def _skip(request: Request, snapshot: Snapshot) -> Unchanged:
    counts: RunCounts = request.meta["counts"]
    counts.unchanged_pages += 1
    logger.debug("Skipped, unchanged: %s", request.url)
    return Unchanged(snapshot)


def _header(response: Response, name: str) -> str | None:
    value = response.headers.get(name)
    return value.decode("latin-1") if value else None
