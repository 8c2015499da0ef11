"""A result list that shows only titles, and keeps the prices for the adverts' own pages."""

from listings.items import Advert
from listings.readers.automatic.document import Document
from listings.readers.automatic.links import address_of, links_within, names_an_advert
from listings.readers.automatic.regions import Margins
from listings.readers.automatic.titles import heading_text


def linked_adverts(document: Document) -> list[Advert]:
    """A last resort, so only addresses that plainly name an advert count."""
    margins, own = Margins(), address_of(document.page.url)
    if own.has_id or names_an_advert(own.url):
        return []
    adverts: dict[str, Advert] = {}
    for link in links_within(document, document.page.tree):
        address = link.address
        is_own_site = address.shape[0] == own.shape[0]
        if is_own_site and names_an_advert(address.url):
            title = heading_text(document.outline, link.element)
            is_aside = margins.hold(link.element) or document.is_suggested(link.element)
            if title and not title.isdecimal() and not is_aside:
                adverts.setdefault(address.identity, Advert(url=address.url, title=title))
    return list(adverts.values())
