"""How much of a source the crawls have reached."""

from datetime import datetime

from peewee import fn

from listings.store.known_sources import unwatched
from listings.store.models import KnownSource, PageState, Sighting, SourceState
from listings.store.models.derived import Summary


def known_sources() -> list[str]:
    """Every source that was ever crawled."""
    query = SourceState.select(SourceState.source).where(SourceState.owner.is_null())
    return list(query.order_by(SourceState.source).scalars())


def unwatched_searches() -> list[str]:
    """The paused and removed sources that have listings."""
    shown = Sighting.select(Sighting.id).where(Sighting.source == KnownSource.source)
    return sorted(unwatched().where(fn.EXISTS(shown)).scalars())


def result_pages(source: str) -> int:
    """The highest result page that has been met."""
    return (
        PageState.select(fn.MAX(PageState.number)).where(PageState.source == source).scalar() or 0
    )


def seen_since(source: str, moment: datetime) -> tuple[int, int]:
    """How many of the source's active listings its results have shown since, and of how many."""
    everything = fn.COUNT(Sighting.id)
    query = Sighting.select(everything.filter(Sighting.last_seen_at >= moment), everything)
    query = query.join(Summary, on=Summary.listing == Sighting.listing)
    seen, active = query.where(Sighting.source == source, Summary.is_active).scalar(as_tuple=True)
    return seen, active
