"""Judges where each request would connect, and pins it to the address that was judged."""

import asyncio
from dataclasses import dataclass
from ipaddress import ip_address, ip_network
from typing import Any, Self
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import CannotResolveHostError
from scrapy.settings import BaseSettings

from listings.errors import UserError
from listings.rules.addresses import Address, AddressRefused, Endpoint, Network, Reach, address_in


def allowed_networks(settings: BaseSettings) -> tuple[Network, ...]:
    entries = (str(entry).strip() for entry in settings.getlist("DOWNLOAD_ALLOWED_NETWORKS"))
    try:
        return tuple(ip_network(entry, strict=False) for entry in entries if entry)
    except ValueError as error:
        raise UserError(
            f"DOWNLOAD_ALLOWED_NETWORKS must look like 10.0.0.0/8,192.168.1.5: {error}."
        ) from None


class _Answer:
    """An IResolutionReceiver."""

    def __init__(self) -> None:
        self.addresses: list[Address] = []
        self.complete = asyncio.Event()

    def resolutionBegan(self, resolutionInProgress: Any) -> None:
        """Twisted's look-ups cannot be cancelled, so there is nothing to keep."""

    def addressResolved(self, address: Any) -> None:
        self.addresses.append(ip_address(address.host))

    def resolutionComplete(self) -> None:
        self.complete.set()


class Names:
    """Keeps a name's first answer, so that a page cannot move its own host to another machine."""

    def __init__(self) -> None:
        self._known: dict[str, list[Address]] = {}

    async def addresses_of(self, host: str) -> list[Address]:
        if host not in self._known:
            spelled = address_in(host)
            if found := [spelled] if spelled else await self._look_up(host):
                self._known.setdefault(host, found)
        return self._known.get(host, [])

    async def _look_up(self, host: str) -> list[Address]:
        # Importing it any earlier would install the wrong reactor.
        from twisted.internet import reactor

        answer = _Answer()
        reactor.nameResolver.resolveHostName(answer, host)
        await answer.complete.wait()
        return sorted(answer.addresses, key=lambda address: address.version)


@dataclass(frozen=True)
class Guard:
    """One source's judge. The browser finds it under `meta["guard"]`."""

    reach: Reach
    names: Names

    async def __call__(self, endpoint: Endpoint, by_proxy: bool) -> Endpoint:
        """Where to connect, unless a proxy does that. Raises AddressRefused."""
        if by_proxy and endpoint == self.reach.own:
            return endpoint
        addresses = await self.names.addresses_of(endpoint.host)
        self.reach.check(endpoint, addresses)
        if by_proxy:
            return endpoint
        if not addresses:
            raise CannotResolveHostError(f"the name {endpoint.host} was not found")
        return Endpoint(str(addresses[0]), endpoint.port)


class AddressGuardMiddleware:
    """`meta["source_url"]` is the address that the user gave, in ASCII."""

    def __init__(self, allowed: tuple[Network, ...]) -> None:
        self._allowed, self._names = allowed, Names()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(allowed_networks(crawler.settings))

    async def process_request(self, request: Request) -> None:
        given = request.meta.get("source_url")
        guard = Guard(Reach(Endpoint.of(given) if given else None, self._allowed), self._names)
        endpoint, by_proxy = Endpoint.of(request.url), bool(request.meta.get("proxy"))
        netloc = urlsplit(request.url).netloc
        # A proxy may take the user's name for the host.
        if "@" in netloc and netloc != urlsplit(given or "").netloc:
            raise AddressRefused("it leads to an address with a user name in it")
        judged = await guard(endpoint, by_proxy)
        request.meta.update(guard=guard, connect_to=None if by_proxy else judged)
