"""Scrapy's HTTP client, made to connect to `meta["connect_to"]` and to look up no name itself."""

from dataclasses import dataclass
from typing import Any

from scrapy import Request
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Response
from twisted.internet.endpoints import TCP4ClientEndpoint, TCP6ClientEndpoint, wrapClientTLS
from twisted.web.client import HTTPConnectionPool

from listings.rules.addresses import Endpoint


@dataclass(frozen=True)
class _Dialler:
    pool: "_PinningPool"
    # Scrapy's key for a connection that has no proxy.
    key: tuple[bytes, bytes, int, Any]
    to: Endpoint

    def connect(self, factory: Any) -> Any:
        scheme, name, port, local_address = self.key
        kind = TCP6ClientEndpoint if ":" in self.to.host else TCP4ClientEndpoint
        endpoint: Any = kind(self.pool._reactor, *self.to, self.pool.timeout, local_address)
        if scheme == b"https":
            # The certificate must still be the name's.
            endpoint = wrapClientTLS(self.pool.tls_policy.creatorForNetloc(name, port), endpoint)
        return endpoint.connect(factory)


class _PinningPool(HTTPConnectionPool):
    """A connection is kept under the address that it goes to, and reused for that one alone."""

    next_to: Endpoint | None = None

    def __init__(self, replaced: HTTPConnectionPool, tls_policy: Any, timeout: float) -> None:
        super().__init__(replaced._reactor)  # type: ignore[no-untyped-call]
        self._factory, self.maxPersistentPerHost = replaced._factory, replaced.maxPersistentPerHost
        self.tls_policy, self.timeout = tls_policy, timeout

    def getConnection(self, key: Any, endpoint: Any) -> Any:
        if self.next_to:
            key, endpoint = (*key, self.next_to), _Dialler(self, key, self.next_to)
        return super().getConnection(key, endpoint)


class PinningHandler(HTTP11DownloadHandler):
    _pool: _PinningPool

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        timeout = crawler.settings.getfloat("DOWNLOAD_TIMEOUT")
        self._pool = _PinningPool(self._pool, self._contextFactory, timeout)

    async def download_request(self, request: Request) -> Response:
        # Scrapy asks the pool for the connection before it first waits.
        self._pool.next_to = request.meta.get("connect_to")
        return await super().download_request(request)
