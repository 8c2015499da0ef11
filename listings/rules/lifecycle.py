"""When evidence of removal is enough."""

from datetime import datetime, timedelta

from listings.items import Advert
from listings.urls import url_key

# Two looks closer together than this may both have met one passing fault.
STRIKE_GAP = timedelta(hours=1)


def may_strike(last_strike_at: datetime | None, now: datetime) -> bool:
    return last_strike_at is None or now - last_strike_at >= STRIKE_GAP


def is_same_advert(asked: Advert, found: Advert) -> bool:
    """Whether the detail page that came back shows the listing that was asked for."""
    if asked.external_id and asked.external_id == found.external_id:
        return True
    if url_key(asked.url) == url_key(found.url):
        return True
    if asked.external_id and found.external_id:
        # Cards and pages may use different ids; a new slug still holds the card's.
        return asked.external_id in url_key(found.url).replace("-", "/").split("/")
    return asked.title is not None and asked.title == found.title
