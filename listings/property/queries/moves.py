"""Sites that have moved to another host."""

from collections.abc import Sequence

from listings.items import Advert
from listings.property.queries import listings, site_facts
from listings.store import statements
from listings.store.models import Listing, SiteState
from listings.urls import on_host_of, site_of, url_key

_KEY = "moved"


def current(site: str) -> str:
    """A source that still has the old address is redirected, and shows the same listings."""
    moved_to = site_facts.learned(site, _KEY).get("to")
    return current(moved_to) if moved_to else site


def matching(site: str, cards: Sequence[Advert]) -> list[Advert]:
    return list(map(listings.advert_of, listings.matching(site, cards)))


def move(old: str, new_url: str) -> None:
    """A listing that the new host has already stays behind, with its own history."""
    new = site_of(new_url)
    there = Listing.select(Listing.external_id).where(Listing.site == new)
    taken = set(there.scalars()) - {None}
    ids = statements.id_list(Listing.select(Listing.id).where(Listing.site == old))
    for batch in statements.batches(ids):
        for row in listings.get_all(batch):
            url = on_host_of(new_url, row.url) if site_of(row.url) == old else row.url
            if row.external_id not in taken:
                listings.update(row, site=new, url=url, url_key=url_key(url))
    statements.run("UPDATE link_due SET site = ? WHERE site = ?", new, old)
    for facts in list(SiteState.select().where(SiteState.site == old)):
        site_facts.save_learned(new, facts.reader, facts.learned)
    site_facts.save_learned(old, _KEY, {"to": new})
