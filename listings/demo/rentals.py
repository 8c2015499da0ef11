"""A market of flats to rent, whose adverts have dates and whose search has a price limit."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from typing import Any

from listings.demo.layout import Layout
from listings.demo.market import Flat, Market
from listings.demo.server import Reply

_STARTS = ("Ash", "Bram", "Cold", "Dun", "Elm", "Fair", "Glen", "Hazel", "King", "Long", "Marl")
_ENDINGS = ("bury", "combe", "croft", "dale", "field", "ford", "gate", "ley", "stead", "wick")
_WAYS = ("Street", "Road", "Lane", "Avenue", "Square")


@dataclass(eq=False)
class Rental(Flat):
    # The id of the flat's first advert.
    first_id: str = ""
    published_at: datetime = field(default_factory=lambda: datetime.now(UTC))
    # When it was published or last bumped.
    raised_at: datetime = field(default_factory=lambda: datetime.now(UTC))
    period: str = "month"

    @property
    def rent(self) -> int:
        return int(self.price or 0)


class Rentals:
    """Rents lie evenly between 600 and 1,500 euros a month."""

    def __init__(self, size: int = 0, seed: int = 0, days_old: float = 30) -> None:
        self._flats = Market(seed=seed)
        self.random = self._flats.random
        # By the advert's id.
        self.live: dict[str, Rental] = {}
        self._renewals = 0
        for age in sorted((self.random.uniform(0, days_old) for _ in range(size)), reverse=True):
            self.add(age=timedelta(days=age))

    def add(self, rent: int | None = None, age: timedelta = timedelta()) -> Rental:
        flat, at = self._flats.invent(), _now() - timedelta(seconds=int(age.total_seconds()))
        start, ending, way = map(self.random.choice, (_STARTS, _ENDINGS, _WAYS))
        street = f"{start}{ending} {way}"
        rental = self.live[flat.id] = Rental(
            **vars(flat), first_id=flat.id, published_at=at, raised_at=at
        )
        rental.title = f"{flat.title.partition(' on ')[0]} on {street}"
        rental.address = f"{self.random.randint(1, 120)} {street}"
        rental.price = Decimal(rent or self.random.randrange(600, 1500, 5))
        rental.modified_at = at
        return rental

    def reprice(self, rental: Rental, rent: int) -> None:
        rental.price = Decimal(rent)
        _touch(rental)

    def rewrite(self, rental: Rental, description: str) -> None:
        rental.description = description
        _touch(rental)

    def remove(self, rental: Rental) -> None:
        del self.live[rental.id]

    def bump(self, rental: Rental, *, with_new_id: bool = False) -> None:
        """With a new id it also has a new date, and its earlier page is gone."""
        _touch(rental)
        rental.raised_at = rental.modified_at
        if with_new_id:
            self.remove(rental)
            self._renewals += 1
            rental.id, rental.published_at = str(7_100_000 + self._renewals), rental.modified_at
            self.live[rental.id] = rental


class RentalLayout(Layout):
    """The pages of one search."""

    def __init__(self, max_price: int | None = None) -> None:
        self._max_price = max_price

    def search_path(self, number: int = 1) -> str:
        parameters = {"max_price": self._max_price, "page": number if number > 1 else None}
        query = "&".join(f"{name}={value}" for name, value in parameters.items() if value)
        return f"/flats?{query}" if query else "/flats"

    def results(self, flats: Sequence[Flat], number: int, has_next: bool, total: int) -> Reply:
        page = str(super().results(flats, number, has_next, total).body)
        page = page.replace("Flats for sale", "Flats to rent")
        return Reply(page.replace("</h1>", f"</h1><p>{total} results</p>"))

    def node(self, flat: Flat, *, is_card: bool) -> dict[str, Any]:
        assert isinstance(flat, Rental)
        node = super().node(flat, is_card=is_card)
        node["datePosted"] = flat.published_at.isoformat()
        node["offers"]["priceSpecification"] = {
            "@type": "UnitPriceSpecification",
            "price": node["offers"]["price"],
            "priceCurrency": flat.currency,
            "unitText": flat.period,
        }
        return node


def _now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


def _touch(rental: Rental) -> None:
    """An edit shows on its card, however soon it follows the last."""
    rental.modified_at = max(_now(), rental.modified_at + timedelta(seconds=1))
