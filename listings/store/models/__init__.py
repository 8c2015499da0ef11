"""The tables. A change to one needs a file in `migrations/`."""

from listings.store.models.base import Table, database
from listings.store.models.events import Event, EventPage, Mention, PageLink
from listings.store.models.listings import Listing, Price, Sighting
from listings.store.models.news import Alert, Change
from listings.store.models.pages import PageEntry, PageState
from listings.store.models.runs import Pause, Run, SiteState, SourceHealth, SourceState

__all__ = [
    "Alert",
    "Change",
    "Event",
    "EventPage",
    "Listing",
    "Mention",
    "PageEntry",
    "PageLink",
    "PageState",
    "Pause",
    "Price",
    "Run",
    "Sighting",
    "SiteState",
    "SourceHealth",
    "SourceState",
    "Table",
    "database",
]
