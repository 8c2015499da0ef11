"""A portal for rentals, with switches for the ways in which real sites mislead a crawler."""

import random
from collections import Counter
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from decimal import Decimal

from listings.demo.rentals import Rental, RentalLayout, Rentals
from listings.demo.server import Call, Reply

_DOLLARS_TO_THE_EURO = 1.08
_CACHE_LIFE = timedelta(hours=12)
_SUGGESTIONS = 3


@dataclass
class Switches:
    """All start off. Bumps are in `Rentals.bump`, and outages in `Server.unreachable`."""

    # A changed advert comes to the top, as a bumped one does.
    sorts_by_modification: bool = False
    # The search shows every advert, and these from the rest of the country.
    unfiltered_with: list[Rental] | None = None
    # Older adverts all have this date, as after an import, and another order at each request.
    imported_at: datetime | None = None
    # So many requests for results get "0 results".
    empty_answers: int = 0
    # No more results can be paged through.
    cap: int | None = None
    # Every second request for such a page gets an earlier copy, up to 12 hours old.
    caches_results: bool = False
    caches_adverts: bool = False
    shows_dollars: bool = False
    # Sellers ask in another currency, and the site converts that into euros.
    exchange_rate: float = 1
    shows_weekly_rents: bool = False
    # An origin. Every other host answers with a 301 to it.
    moved_to: str | None = None
    # The ids of adverts whose pages answer 500.
    failing_adverts: set[str] = field(default_factory=set)
    blocks: bool = False


class RentalPortal:
    def __init__(self, market: Rentals, page_size: int = 20, seed: int = 0) -> None:
        self.market, self.page_size, self.switches = market, page_size, Switches()
        self._random = random.Random(seed)
        self._copies: dict[str, tuple[datetime, Reply]] = {}
        self._requests: Counter[str] = Counter()

    def __call__(self, call: Call) -> Reply:
        switches, layout = self.switches, RentalLayout()
        if switches.moved_to and switches.moved_to != f"http://{call.headers.get('host')}":
            return Reply(status=301, headers={"Location": switches.moved_to + call.target})
        if switches.blocks:
            return Reply("<title>403 Forbidden</title><h1>Access denied</h1>", 403)
        if call.path == "/robots.txt":
            return Reply("User-agent: *\nDisallow: /account\n")
        if number := layout.page_number(call):
            return self._results(call, number)
        if advert_id := layout.advert_id(call):
            if advert_id in switches.failing_adverts:
                return Reply("Internal Server Error", 500)
            reply = self._advert(advert_id)
            return self._through_cache(call, reply) if switches.caches_adverts else reply
        return Reply("Not found", 404)

    def euros(self, rental: Rental) -> int:
        """The monthly rent, which the search's limit applies to."""
        return round(rental.rent * self.switches.exchange_rate)

    def matches(self, max_price: int | None) -> list[Rental]:
        """In the site's order, and also those beyond the cap."""
        live = self.market.live.values()
        return self._in_order([r for r in live if not max_price or self.euros(r) <= max_price])

    def as_shown(self, rental: Rental) -> Rental:
        switches, amount = self.switches, float(self.euros(rental))
        shown = replace(
            rental,
            published_at=self._dated(rental.published_at),
            modified_at=self._dated(rental.modified_at),
        )
        if switches.shows_dollars:
            amount, shown.currency = amount * _DOLLARS_TO_THE_EURO, "USD"
        if switches.shows_weekly_rents:
            amount, shown.period = amount * 12 / 52, "week"
        shown.price = Decimal(round(amount))
        return shown

    def _results(self, call: Call, number: int) -> Reply:
        switches, max_price = self.switches, int(call.query.get("max_price", 0))
        layout = RentalLayout(max_price)
        if switches.empty_answers:
            switches.empty_answers -= 1
            return layout.results([], number, False, 0)
        if switches.unfiltered_with is not None:
            everything = [*self.market.live.values(), *switches.unfiltered_with]
            return self._page(layout, self._in_order(everything), number)
        reply = self._page(layout, self.matches(max_price), number)
        return self._through_cache(call, reply) if switches.caches_results else reply

    def _page(self, layout: RentalLayout, found: list[Rental], number: int) -> Reply:
        within_cap, end = found[: self.switches.cap], number * self.page_size
        cards = list(map(self.as_shown, within_cap[end - self.page_size : end]))
        return layout.results(cards, number, end < len(within_cap), len(found))

    def _advert(self, advert_id: str) -> Reply:
        live = list(self.market.live.values())
        elsewhere = self.switches.unfiltered_with or []
        if rental := next((r for r in (*live, *elsewhere) if r.id == advert_id), None):
            suggestions = self._random.sample(live, min(_SUGGESTIONS, len(live)))
            return RentalLayout().advert(self.as_shown(rental), suggestions)
        return RentalLayout().gone(advert_id)

    def _in_order(self, rentals: list[Rental]) -> list[Rental]:
        def date(rental: Rental) -> datetime:
            by_change = self.switches.sorts_by_modification
            return self._dated(rental.modified_at if by_change else rental.raised_at)

        if self.switches.imported_at:
            self._random.shuffle(rentals)
        return sorted(rentals, key=date)[::-1]

    def _dated(self, moment: datetime) -> datetime:
        return max(moment, self.switches.imported_at or moment)

    def _through_cache(self, call: Call, fresh: Reply) -> Reply:
        now = datetime.now(UTC)
        if call.target not in self._copies or now - self._copies[call.target][0] > _CACHE_LIFE:
            self._copies[call.target] = now, fresh
        self._requests[call.target] += 1
        return fresh if self._requests[call.target] % 2 else self._copies[call.target][1]
