"""What is true in the simulated market. Times are in days since watching began."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from benchmarks.links.places import Place


class Portal(StrEnum):
    # Rich cards, in the town's language, like willhaben.at and imot.bg.
    HOMES = "homes.example"
    # Bare cards and few fields, like kleinanzeigen.de and bazar.bg.
    CLASSIFIEDS = "classifieds.example"
    # In English, with bedrooms instead of rooms.
    ABROAD = "abroad.example"


@dataclass(frozen=True, slots=True)
class Fact:
    """Something to say about a flat: an entry of the phrase book, and its number."""

    phrases: list
    number: int
    is_nearby: bool = False


@dataclass(frozen=True, slots=True)
class Sentence:
    """Its facts in any language. `style` chooses the words."""

    kind: Literal["opening", "features", "nearby", "project", "hooks", "closings"]
    style: int
    facts: tuple[Fact, ...] = ()


@dataclass(frozen=True, slots=True)
class Seller:
    # None for an owner.
    name: str | None
    boilerplate: tuple[Fact, ...] = ()
    has_logo: bool = False
    reference_in: str = "none"


@dataclass(frozen=True, kw_only=True, slots=True)
class Flat:
    """One property."""

    id: int
    # Shared by the units of a development, and by one flat for sale and for rent.
    building: int
    place: Place
    deal: Literal["sale", "rent"]
    rooms: int
    area: float
    floor: int
    mood: list
    facts: tuple[Fact, ...]
    development: str | None = None
    units_in_development: int = 0
    unit: int | None = None


@dataclass(frozen=True, kw_only=True, slots=True)
class Posting:
    """One advert, as its seller entered it."""

    id: int
    flat: Flat
    portal: Portal
    seller: Seller
    posted: float
    removed: float
    price: int
    area: float
    text: tuple[Sentence, ...]
    headline: int
    photos: tuple[str, ...]
    reference: str
    states_floor: bool
    states_street: bool
    is_translated: bool = False
    # When its price is cut, and to what.
    cut: tuple[float, int] | None = None
    # The advert that it was made from, and how.
    origin: int | None = None
    case: str = "first"

    def price_at(self, day: float) -> int:
        return self.cut[1] if self.cut and self.cut[0] <= day else self.price
