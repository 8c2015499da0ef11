"""A rental market in motion, its portal, and the record of both."""

import random
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from time_machine import Traveller

from benchmarks.hunt.record import Event, Kind, Record, Tick
from listings.demo.rental_portal import RentalPortal
from listings.demo.rentals import Rental, Rentals

HOUR, DAY = timedelta(hours=1), timedelta(days=1)
START = datetime(2027, 1, 4, 6, tzinfo=UTC)
_SENTENCE = " Viewings are now held on Saturdays as well."


@dataclass(frozen=True)
class Rates:
    """A day, in the whole market. Removals keep it near its size."""

    size: int
    arrivals: float
    cuts: float
    rises: float
    edits: float


class World(RentalPortal):
    """A seed gives one market, whatever the switches and the crawler do.

    A flat is left alone for a day after each event, so that every event can be told by itself.
    """

    def __init__(self, rates: Rates, seed: int, clock: Traveller) -> None:
        clock.move_to(START)
        super().__init__(Rentals(rates.size, seed, 2 * rates.size / rates.arrivals), seed=seed)
        self.now, self.record = START, Record()
        # The highest price limit of the searches that are watched, or 0 without any.
        self.limit = 0
        self._rates, self._clock, self._dice = rates, clock, random.Random(f"market {seed}")
        self._changed_at = dict.fromkeys(self.market.live.values(), START - DAY)
        self._next_at = START + self._pause()

    def advance(self, until: datetime, *, is_moving: bool = True) -> None:
        while is_moving and self._next_at <= until:
            self._move_to(self._next_at)
            self._happen()
            self._next_at += self._pause()
        self._move_to(until)

    def note_tick(self, switches: tuple[str, ...] = (), *, is_readable: bool = True) -> None:
        within = {r.first_id: r.rent for r in self.matches(self.limit)} if self.limit else {}
        shown = dict(list(within.items())[: self.switches.cap]) if is_readable else None
        self.record.ticks.append(Tick(self.now, self.limit, within, shown, switches))

    def as_shown(self, rental: Rental) -> Rental:
        shown = super().as_shown(rental)
        self.record.flats[rental.id] = rental.first_id
        self.record.amounts[rental.first_id, rental.rent] |= {shown.rent, self.euros(rental)}
        return shown

    def withdraw(self, count: int) -> None:
        """As when an agency leaves the portal."""
        for rental in self._at_rest(count):
            self._remove(rental)

    def renew(self, rental: Rental) -> None:
        self.market.bump(rental, with_new_id=True)
        if self._is_within(rental):
            self._note(Kind.RENEWAL, rental, is_owed=False)

    def set_exchange_rate(self, rate: float) -> None:
        outside = [r for r in self._changed_at if not self._is_within(r)]
        self.switches.exchange_rate = rate
        for rental in filter(self._is_within, outside):
            self._note(Kind.DRIFT_IN, rental, is_owed=False)

    def _happen(self) -> None:
        rates, dice = self._rates, self._dice
        weights = (rates.arrivals, rates.arrivals, rates.cuts, rates.rises, rates.edits)
        [what] = dice.choices(("arrival", "removal", "cut", "rise", "edit"), weights)
        surplus = len(self._changed_at) / rates.size - 1
        if what in ("arrival", "removal"):
            what = "removal" if dice.random() < 0.5 + 2 * surplus else "arrival"
        if what == "arrival":
            self._arrive()
            return
        [rental] = self._at_rest(1)
        self._changed_at[rental] = self.now
        if what == "removal":
            self._remove(rental)
        elif what == "edit":
            text = rental.description or ""
            is_added = not text.endswith(_SENTENCE)
            self.market.rewrite(rental, text.removesuffix(_SENTENCE) + _SENTENCE * is_added)
        else:
            percent = dice.uniform(3, 12) * (1 if what == "rise" else -1)
            self._reprice(rental, 5 * round(rental.rent * (100 + percent) / 500))

    def _arrive(self) -> None:
        rental = self.market.add()
        self._changed_at[rental] = self.now
        self._note(Kind.NEW, rental, is_owed=self._is_within(rental))

    def _remove(self, rental: Rental) -> None:
        self._note(Kind.REMOVAL, rental, is_owed=self._is_within(rental))
        self.market.remove(rental)
        del self._changed_at[rental]

    def _reprice(self, rental: Rental, rent: int) -> None:
        was_within, is_cut = self._is_within(rental), rent < rental.rent
        self.market.reprice(rental, rent)
        kind = (Kind.CUT if was_within else Kind.CUT_IN) if is_cut else Kind.RISE
        self._note(kind, rental, is_owed=self._is_within(rental))

    def _note(self, kind: Kind, rental: Rental, *, is_owed: bool) -> None:
        self.record.events.append(Event(self.now, kind, rental.first_id, rental.rent, is_owed))

    def _is_within(self, rental: Rental) -> bool:
        return self.euros(rental) <= self.limit

    def _at_rest(self, count: int) -> list[Rental]:
        resting = [rental for rental, at in self._changed_at.items() if self.now - at >= DAY]
        return self._dice.sample(resting, count)

    def _pause(self) -> timedelta:
        rates = self._rates
        a_day = 2 * rates.arrivals + rates.cuts + rates.rises + rates.edits
        return self._dice.expovariate(a_day) * DAY

    def _move_to(self, moment: datetime) -> None:
        self.now = moment
        self._clock.move_to(moment)
