"""The ground truth of a run: the listings at its start, and everything that will happen to them."""

from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from typing import Any

from listings.demo.market import Flat

HOUR, DAY = timedelta(hours=1), timedelta(days=1)
TICK = timedelta(minutes=30)
# The schedule under test takes over at START. The days before it prepare its database.
START = datetime(2027, 3, 1, tzinfo=UTC)
PREPARATION_DAYS = 6
OPENING = START - PREPARATION_DAYS * DAY


class Kind(StrEnum):
    NEW = "new"
    PRICE = "price"
    EDIT = "edit"
    REMOVAL = "removal"
    RETURN = "return"
    # Both give a listing another place. A bump also renews its date.
    BUMP = "bump"
    MOVE = "move"


MEASURED = (Kind.NEW, Kind.PRICE, Kind.EDIT, Kind.REMOVAL)


@dataclass(frozen=True, slots=True)
class Event:
    at: datetime
    kind: Kind
    id: str
    # The new price, text or rank.
    value: Any = None


@dataclass
class Timeline:
    # Each as it first appears, with the search that shows it.
    flats: dict[str, Flat] = field(default_factory=dict)
    search_of: dict[str, str] = field(default_factory=dict)
    # Those on offer at OPENING. Results show the lowest rank first.
    ranks: dict[str, float] = field(default_factory=dict)
    # Oldest first.
    events: list[Event] = field(default_factory=list)
    # Expected changes a day, where the market is a model.
    rates: dict[tuple[str, Kind], float] = field(default_factory=dict)
