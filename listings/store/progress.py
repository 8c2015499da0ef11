"""What is remembered between runs: each source's progress, and what was learned of each site."""

from listings.items import Learned
from listings.store.database import transaction
from listings.store.models import PageState, SiteState, SourceState


def of_source(source: str, search: str) -> SourceState:
    """The source's progress. Another search than last time starts anew, with a new baseline."""
    with transaction():
        state = peek(source)
        if state is not None and state.search == search:
            return state
        SourceState.delete().where(SourceState.source == source).execute()
        PageState.delete().where(PageState.source == source).execute()
        return SourceState.create(source=source, search=search)


def peek(source: str) -> SourceState | None:
    return SourceState.get_or_none(SourceState.source == source)


def save(state: SourceState) -> None:
    state.save()


def learned(site: str, reader: str) -> Learned:
    state = SiteState.get_or_none(SiteState.site == site, SiteState.reader == reader)
    return state.learned if state else {}


def save_learned(site: str, reader: str, facts: Learned) -> None:
    SiteState.insert(site=site, reader=reader, learned=dict(facts)).on_conflict(
        conflict_target=[SiteState.site, SiteState.reader], preserve=[SiteState.learned]
    ).execute()
