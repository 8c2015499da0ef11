"""The ground truth: which flats are on offer, and everything that happened to them."""

import random
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from decimal import Decimal

from listings.items import ChangeKind

_STREETS = ("Linden", "Harbour", "Orchard", "Mill", "Castle", "Meadow", "Station", "Garden")
_QUALITIES = ("Bright", "Quiet", "Renovated", "Spacious", "Sunny", "Central")
_FEATURES = (
    "The living room faces south and opens onto a balcony above the courtyard.",
    "The kitchen was fitted three years ago and has room for a dining table.",
    "Oak floors and tall windows run through all of the rooms.",
    "A dry cellar and a place in the bicycle store belong to the flat.",
    "The tram stops at the corner, and the market is a short walk away.",
    "The building has a lift, and its roof was renewed last spring.",
    "Heating comes from the district network and is metered for each flat.",
    "The bathroom has a window, a tub and a separate shower.",
    "Two schools and a large park lie within ten minutes on foot.",
)


def _now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


def _after(modified_at: datetime) -> datetime:
    """An edit shows on its card, however soon it follows the last."""
    return max(_now(), modified_at + timedelta(seconds=1))


@dataclass(eq=False)
class Flat:
    id: str
    title: str
    price: Decimal | None
    sqm: float | None
    rooms: float | None
    floor: int | None
    address: str | None
    description: str | None
    images: list[str]
    currency: str = "EUR"
    modified_at: datetime = field(default_factory=_now)


class Market:
    def __init__(self, size: int = 0, seed: int = 0) -> None:
        self.random = random.Random(seed)
        # Newest first.
        self.live: list[Flat] = []
        self.by_id: dict[str, Flat] = {}
        self.history: list[tuple[ChangeKind, str]] = []
        for _ in range(size):
            self.add()
        self.history.clear()

    def add(self, position: int = 0) -> Flat:
        flat = self.invent()
        self.live.insert(position, flat)
        self.history.append((ChangeKind.NEW, flat.id))
        return flat

    def invent(self) -> Flat:
        """A flat that has a page and is not in the results."""
        rooms, street = self.random.randint(1, 5), self.random.choice(_STREETS)
        sqm = 18 + rooms * self.random.randint(16, 26)
        flat_id = self._next_id()
        flat = self.by_id[flat_id] = Flat(
            id=flat_id,
            title=f"{self.random.choice(_QUALITIES)} {rooms}-room flat on {street} Street",
            price=Decimal(round(sqm * self.random.randint(2600, 4400), -3)),
            sqm=sqm,
            rooms=rooms,
            floor=self.random.randint(0, 7),
            address=f"{self.random.randint(1, 120)} {street} Street",
            description=" ".join(self.random.sample(_FEATURES, 5)),
            images=[f"/photos/{flat_id}-{number}.jpg" for number in range(3)],
        )
        return flat

    def reprice(self, flat: Flat, price: Decimal | int) -> None:
        kind = ChangeKind.PRICE_DROP if price < (flat.price or 0) else ChangeKind.PRICE_RISE
        flat.price, flat.modified_at = Decimal(price), _after(flat.modified_at)
        self.history.append((kind, flat.id))

    def rewrite(self, flat: Flat, description: str | None) -> None:
        flat.description, flat.modified_at = description, _after(flat.modified_at)
        self.history.append((ChangeKind.EDITED, flat.id))

    def remove(self, flat: Flat) -> None:
        self.live.remove(flat)
        self.history.append((ChangeKind.REMOVED, flat.id))

    def relist(self, removed: Flat, price: Decimal | int) -> Flat:
        """The same flat, as a new advert."""
        flat = replace(removed, id=self._next_id(), price=Decimal(price), modified_at=_now())
        self.by_id[flat.id] = flat
        self.live.insert(0, flat)
        self.history += [(ChangeKind.NEW, flat.id), (ChangeKind.RELISTED, flat.id)]
        return flat

    def bump(self, flat: Flat) -> None:
        self.live.remove(flat)
        self.live.insert(0, flat)

    def pass_day(self, *, arrivals: int, repricings: int, edits: int, removals: int) -> None:
        """Arrivals, removals and a bump also move every other flat across the pages."""
        chosen = self.random.sample(self.live, repricings + edits + removals + 1)
        for flat in chosen[:repricings]:
            percent = self.random.choice((-8, -6, -5, -3, -2, 3))
            self.reprice(flat, round(int(flat.price or 0) * (100 + percent) // 100, -2))
        for flat in chosen[repricings : repricings + edits]:
            self.rewrite(flat, f"{flat.description} Viewings are now held on Saturdays as well.")
        for flat in chosen[repricings + edits : -1]:
            self.remove(flat)
        self.bump(chosen[-1])
        for _ in range(arrivals):
            self.add()

    def _next_id(self) -> str:
        return str(4_100_001 + len(self.by_id))
