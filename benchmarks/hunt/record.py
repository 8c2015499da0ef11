"""The portal's own record: what happened, and what the search showed at each tick."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum


class Kind(StrEnum):
    NEW = "new"
    CUT_IN = "cut into the search"
    CUT = "cut"
    RISE = "rise"
    REMOVAL = "removal"
    # These may be told, and need not be.
    RENEWAL = "new id"
    DRIFT_IN = "drifted into the search"


@dataclass(frozen=True, eq=False)
class Event:
    at: datetime
    kind: Kind
    # The id of its first advert.
    flat: str
    # By the month and in the seller's terms, after the event.
    rent: int
    # It happened within a watched search.
    is_owed: bool = True


@dataclass(frozen=True)
class Tick:
    at: datetime
    # The highest price limit of the searches that are watched, and the rent of each flat within it.
    limit: int
    within: dict[str, int]
    # Those of them that paging would reach. None while the search could not be had.
    shown: dict[str, int] | None
    switches: tuple[str, ...] = ()


@dataclass
class Record:
    events: list[Event] = field(default_factory=list)
    ticks: list[Tick] = field(default_factory=list)
    # The flat of each advert's id.
    flats: dict[str, str] = field(default_factory=dict)
    # For a flat and a rent: each amount that the site wrote for it.
    amounts: dict[tuple[str, int], set[int]] = field(default_factory=lambda: defaultdict(set))
