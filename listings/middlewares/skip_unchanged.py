"""Drops a response that says what the stored one said, before anything is extracted from it."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, replace

from scrapy import Request
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response, TextResponse

from listings.items import Snapshot, Tally
from listings.readers.page import Page
from listings.rules.fingerprint import body_digest, digest
from listings.store import pages

logger = logging.getLogger(__name__)

_CONDITIONS = ("If-None-Match", "If-Modified-Since")


@dataclass(frozen=True)
class Fingerprints:
    """A reader's ways of reducing a page to what it reads. Either may give None: in doubt."""

    full: Callable[[Page], object]
    quick: Callable[[Page], object] = lambda page: None


def hash_of(fingerprint: Callable[[Page], object], page: Page) -> str | None:
    try:
        content = fingerprint(page)
        return None if content is None else digest(content)
    except Exception:
        # The page is then read, and a reader that fails there too is reported there.
        logger.debug("No fingerprint for %s", page.url, exc_info=True)
        return None


@dataclass(kw_only=True)
class Visit:
    """Put under `meta["visit"]` to have a request checked."""

    key: str
    reader: str
    fingerprints: Fingerprints
    force: bool
    # Left here for a response that passes, so that it is parsed and hashed only once.
    page: Page | None = None
    snapshot: Snapshot | None = None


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
        stored = _stored(request.meta["visit"])
        if stored and stored.url == request.url:
            for header, value in zip(_CONDITIONS, (stored.etag, stored.last_modified), strict=True):
                if value:
                    request.headers[header] = value.encode("latin-1")

    def process_response(self, request: Request, response: Response) -> Response:
        visit: Visit | None = request.meta.get("visit")
        if visit is None:
            return response
        stored = _stored(visit)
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
        # Cheapest first: the bytes, then each of the reader's fingerprints.
        if stored and stored.body_hash == snapshot.body_hash:
            raise _skip(request, replace(snapshot, quick_hash=stored.quick_hash, hash=stored.hash))
        visit.page = Page(response.url, response.text)
        snapshot = replace(snapshot, quick_hash=hash_of(visit.fingerprints.quick, visit.page))
        if stored and stored.quick_hash and stored.quick_hash == snapshot.quick_hash:
            raise _skip(request, replace(snapshot, hash=stored.hash))
        visit.snapshot = replace(snapshot, hash=hash_of(visit.fingerprints.full, visit.page))
        if stored and stored.hash and stored.hash == visit.snapshot.hash:
            raise _skip(request, visit.snapshot)
        return response


def _stored(visit: Visit) -> Snapshot | None:
    stored = None if visit.force else pages.snapshot(visit.key)
    return stored if stored and stored.reader == visit.reader else None


def _skip(request: Request, snapshot: Snapshot) -> Unchanged:
    tally: Tally = request.meta["tally"]
    tally.unchanged_pages += 1
    logger.debug("Skipped, unchanged: %s", request.url)
    return Unchanged(snapshot)


def _header(response: Response, name: str) -> str | None:
    value = response.headers.get(name)
    return value.decode("latin-1") if value else None
