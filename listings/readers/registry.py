"""Which reader serves a source."""

from difflib import get_close_matches

from listings.errors import UserError
from listings.readers.base import Reader
from listings.readers.schema_org import SchemaOrgReader
from listings.readers.sites.imot import ImotReader
from listings.readers.sites.willhaben import WillhabenReader
from listings.urls import site_of

_READERS: tuple[type[Reader], ...] = (ImotReader, WillhabenReader, SchemaOrgReader)


def reader_for(url: str, site: str | None) -> Reader:
    """The reader that `site` names, else the one for the address's host."""
    if site is None:
        host = f".{site_of(url)}"
        own = (r for r in _READERS if any(host.endswith(f".{name}") for name in r.hosts))
        return next(own, SchemaOrgReader)()
    by_name = {reader.name: reader for reader in _READERS}
    if reader := by_name.get(site.lower().removeprefix("www.")):
        return reader()
    close = get_close_matches(site.lower(), by_name, n=1)
    fix = f"Did you mean {close[0]!r}?" if close else f"Use one of: {', '.join(by_name)}."
    raise UserError(f"there is no reader called {site!r}. {fix}")
