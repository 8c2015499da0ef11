"""The state and what happened go in, and the new state and the next step come out."""

from dataclasses import replace
from datetime import datetime
from typing import Any, NamedTuple

from listings.property.paging import inputs
from listings.property.paging.rules import NO_PAGE, is_cut_off, repeats
from listings.property.paging.state import Fetch, PagingState, Stop
from listings.urls import url_key

_SHARE_OF_A_FULL_PAGE = 0.8
_TIMES = (
    *("pass_began_at", "last_pass_at", "previous_pass_at"),
    *("first_page_read_at", "verified_through", "watched_since"),
)


class Transition(NamedTuple):
    state: PagingState
    # None if what happened was no answer to a `Fetch`.
    step: Fetch | Stop | None = None
    # The stored pages after this one are void.
    pages_kept: int | None = None
    # The page, or the end of the list, showed that the site cuts the results off.
    met_cap: bool = False


def advance(state: PagingState, happened: inputs.Input) -> Transition:
    match happened:
        case inputs.PageShown():
            return _after_page(state, happened)
        case inputs.PageMissing(fetch) if fetch.number > 1:
            return _at_end(state, fetch, Stop.PAST_THE_END)
        case inputs.PageMissing(fetch) if state.is_slice:
            return _at_end(state, fetch, Stop.NO_SUCH_SLICE)
        case inputs.PageMissing():
            return Transition(state, Stop.SEARCH_FAILED)
        case inputs.PageFailed():
            return _after_failure(state, happened)
        case inputs.ListMovedUp(page):
            return Transition(replace(state, baseline_done=False, baseline_page=page))
        case inputs.MorePagesFound(after):
            return Transition(replace(state, baseline_page=after))
        case _ if isinstance(happened, inputs.PassInput):
            return Transition(_in_pass(state, happened))
        case _:
            return _in_search(state, happened)


def started(source: str, search: str, before: PagingState | None, now: datetime) -> PagingState:
    """A search's first state. `before` is that of the search which it replaces."""
    state = PagingState(source, search, watched_since=now)
    if before is None:
        return state
    if before.former_url is not None:
        return replace(state, watched_since=before.watched_since, former_url=before.former_url)
    # Half a baseline cannot tell what is new.
    former_url = before.url if before.baseline_done and before.url else ""
    return replace(state, watched_since=before.first_page_read_at or now, former_url=former_url)


def _after_page(state: PagingState, shown: inputs.PageShown) -> Transition:
    fetch, page, fresh_first = shown
    first = fetch.first_entries if fresh_first is None else fresh_first
    earlier = (first, fetch.previous.entries if fetch.previous else ())
    if page.number > 1 and (not page.entries or any(repeats(page.entries, e) for e in earlier)):
        return _at_end(state, fetch, Stop.PAST_THE_END)
    if page.number == state.baseline_page + 1 and not state.baseline_done:
        state = replace(state, baseline_page=page.number)
    if page.number == 1:
        state = replace(state, total=page.total)
    if met_cap := bool(page.capped or (fetch.cap and (page.total or 0) > fetch.cap)):
        state = replace(state, is_capped=True)
    following = Fetch(
        number=page.number + 1,
        url=page.next_url or "",
        cap=fetch.cap,
        visited=fetch.visited | {url_key(fetch.url)},
        first_entries=fetch.first_entries or page.entries,
        previous=page,
        has_collapsed=fetch.has_collapsed or page.has_collapsed,
    )
    if following.url and url_key(following.url) not in following.visited:
        return Transition(state, following, met_cap=met_cap)
    end = _at_end(state, following, Stop.LAST_PAGE)
    return end._replace(met_cap=met_cap or end.met_cap)


def _after_failure(state: PagingState, failed: inputs.PageFailed) -> Transition:
    fetch, previous = failed.fetch, failed.fetch.previous
    if fetch.number == 1 and not state.is_slice:
        return Transition(state, Stop.SEARCH_FAILED)
    if failed.is_at_fault:
        if fetch.number == 1 and failed.is_forbidden:
            return _at_end(state, fetch, Stop.NO_SUCH_SLICE)
        # A page without results, in words we don't know, after one that was not full.
        full = len(fetch.first_entries) * _SHARE_OF_A_FULL_PAGE
        if failed.is_unreadable and previous and len(previous.entries) < full:
            return _at_end(state, fetch, Stop.PAST_THE_END)
        # It may lie past the end of a list that shrank, and coming back would never end.
        is_entry = fetch.number > 1 and previous is None and not failed.is_blocked
        if is_entry and (failed.is_unreadable or failed.last_run_failed):
            reached = state.baseline_page if state.baseline_done else 0
            state = replace(state, sweep_checkpoint=0, baseline_page=reached)
    # So that one bad page holds up nothing. What lies beyond it stays baseline until read.
    is_stuck = state.is_slice or (
        failed.is_planned and failed.last_run_failed and state.baseline_page
    )
    if is_stuck and not (failed.is_blocked or state.baseline_done or state.is_split):
        state = replace(state, baseline_done=True, baseline_page=state.baseline_page or NO_PAGE)
    return Transition(state, Stop.PAGE_FAILED)


def _at_end(state: PagingState, beyond: Fetch, stop: Stop) -> Transition:
    """`beyond` is the page after the last. It keeps its hash: some sites link to it for ever."""
    last, count = beyond.previous, beyond.number - 1
    if (beyond.has_collapsed and count == 1) or state.is_split:
        return Transition(state, stop)
    if stop is Stop.NO_SUCH_SLICE:
        if not state.baseline_done:
            state = replace(state, baseline_done=True, baseline_page=NO_PAGE)
    elif state.baseline_page and (state.baseline_done or count <= state.baseline_page):
        # An end that the last page did not announce may be a fault, with old adverts past it.
        is_certain = last is not None and last.next_url is None
        reached = 0 if is_certain else max(count, state.baseline_page)
        state = replace(state, baseline_done=True, baseline_page=reached)
    if last is None:
        return Transition(state, stop, beyond.number)
    room = count * len(beyond.first_entries)
    is_capped = last.capped or is_cut_off(room, last.total, beyond.cap, state.cut_at)
    if is_capped:
        # What the first pass that is cut off does not show has only just arrived.
        state = replace(state, cut_at=room, was_whole=state.was_whole and not state.is_capped)
    else:
        state = replace(state, was_whole=state.baseline_done and room >= (last.total or 0))
    return Transition(replace(state, is_capped=is_capped), stop, beyond.number, is_capped)


def _in_pass(state: PagingState, happened: inputs.PassInput) -> PagingState:
    match happened:
        case inputs.PassBegan(at):
            return replace(state, pass_began_at=at)
        case inputs.PageReached(number):
            return replace(state, sweep_checkpoint=number)
        case inputs.SliceReached(number):
            return replace(state, slice_checkpoint=number)
        case inputs.AllPagesRead(since):
            return replace(state, last_pass_at=since, previous_pass_at=state.last_pass_at)
        case inputs.PassEnded():
            return replace(state, pass_began_at=None)
        case inputs.WholeListRead(began_at):
            return replace(state, baseline_done=True, last_pass_at=began_at, sweep_checkpoint=0)


def _in_search(state: PagingState, happened: inputs.SearchInput) -> Transition:
    match happened:
        case inputs.Opened(url, has_other_page_size=True):
            return Transition(_renumbered(replace(state, url=url)), pages_kept=0)
        case inputs.Opened(url):
            return Transition(replace(state, url=url))
        case inputs.FormerSearchIs(former_url):
            return Transition(replace(state, former_url=former_url))
        case inputs.Split(max_pages):
            state = _with_slice_baselines(state, state.has_only_news_ahead, max_pages)
            return Transition(replace(state, is_split=True, sweep_checkpoint=0), pages_kept=1)
        case inputs.SliceBaselinesChanged(are_done, max_pages):
            return Transition(_with_slice_baselines(state, are_done, max_pages))
        case inputs.Joined(reader):
            # Only a search that was read to its end knows where it is cut off.
            is_done = state.baseline_done or (not state.is_slice and state.cut_at is not None)
            state = replace(state, baseline_done=is_done, baseline_page=0, slice_checkpoint=0)
            return Transition(replace(state, is_split=False, unsplittable_by=reader))
        case inputs.ClockWentBack(now):
            values: dict[str, Any] = {t: now for t in _TIMES if (getattr(state, t) or now) > now}
        case inputs.Learned():
            values = {name: v for name, v in happened._asdict().items() if v is not None}
    return Transition(replace(state, **values))


def _renumbered(state: PagingState) -> PagingState:
    """Another page size numbers the pages anew. The listings are the same, and no news."""
    was_whole = state.was_whole and not state.is_split
    # Larger pages may reach past a cap on their number, to adverts that are not new.
    reached = int(state.baseline_done and not was_whole)
    state = replace(state, was_whole=was_whole, baseline_page=reached, is_split=False)
    return replace(state, sweep_checkpoint=0, slice_checkpoint=0)


def _with_slice_baselines(state: PagingState, are_done: bool, max_pages: int) -> PagingState:
    """Until they are done, its pages count as read once: only what enters at their top is news."""
    return replace(state, baseline_done=are_done, baseline_page=0 if are_done else max_pages)
