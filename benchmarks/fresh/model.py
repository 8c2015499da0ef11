"""A market drawn from a seed. Every listing has its own dice, so a longer run extends a shorter."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from random import Random

from fresh.timeline import DAY, HOUR, OPENING, Event, Kind, Timeline
from listings.demo.market import Flat, Market

SEARCH = "flats"
_DAYS_ON_OFFER = 45
_CHANGES_A_DAY = {Kind.PRICE: 0.012, Kind.EDIT: 0.005}
# Of the log-normal factor on a listing's rates: a tenth of the listings make 59% of the changes.
_SPREAD = 1.5
_PRICE_STEPS = (-8, -6, -5, -3, -2, 3)
# Arrivals and bumps are this much above their mean at 13:00 UTC, and below it at 01:00.
_SWING = 0.7
_TIER_SHARES = (0.03, 0.07, 0.9)


@dataclass(frozen=True)
class Model:
    size: int = 7200
    bumps_per_arrival: float = 0
    # Paid tiers first, and no order within a tier. Otherwise newest first.
    is_tiered: bool = False
    # Whether the sellers who often change the price are those who often change the text.
    has_linked_habits: bool = True

    def timeline(self, seed: int, until: datetime) -> Timeline:
        market, dice, timeline = Market(seed=seed), Random(f"{seed} arrivals"), Timeline()
        ages = sorted(dice.expovariate(1 / _DAYS_ON_OFFER) for _ in range(self.size))
        births = [OPENING - age * DAY for age in reversed(ages)]
        births += _by_day(dice, self.size / _DAYS_ON_OFFER, OPENING, until)
        for born in births:
            flat = market.invent()
            flat.modified_at = born.replace(microsecond=0)
            self._live(timeline, flat, born, until, f"{seed} {flat.id}")
        timeline.events.sort(key=lambda event: event.at)
        return timeline

    def _live(
        self, timeline: Timeline, flat: Flat, born: datetime, until: datetime, seed: str
    ) -> None:
        dice, since = Random(seed), max(born, OPENING)
        gone = since + dice.expovariate(1 / _DAYS_ON_OFFER) * DAY
        habits = [dice.lognormvariate(-(_SPREAD**2) / 2, _SPREAD) for _ in range(2)]
        tier = dice.choices(range(len(_TIER_SHARES)), _TIER_SHARES)[0]
        rank = tier + dice.random() if self.is_tiered else -born.timestamp()
        timeline.flats[flat.id], timeline.search_of[flat.id] = flat, SEARCH
        events, end = timeline.events, min(gone, until)
        if born <= OPENING:
            timeline.ranks[flat.id] = rank
        else:
            events.append(Event(born, Kind.NEW, flat.id, rank))

        rates = timeline.rates
        rates[flat.id, Kind.PRICE] = _CHANGES_A_DAY[Kind.PRICE] * habits[0]
        rates[flat.id, Kind.EDIT] = _CHANGES_A_DAY[Kind.EDIT] * habits[not self.has_linked_habits]
        dice, price = Random(f"{seed} prices"), int(flat.price or 0)
        for at in _evenly(dice, rates[flat.id, Kind.PRICE], since, end):
            # Never so cheap that a step would round to nothing.
            step = dice.choice(_PRICE_STEPS) if price > 20_000 else 8
            price = round(price * (100 + step) // 100, -2)
            events.append(Event(at, Kind.PRICE, flat.id, Decimal(price)))
        edits = _evenly(Random(f"{seed} edits"), rates[flat.id, Kind.EDIT], since, end)
        for number, at in enumerate(edits, start=1):
            text = f"{flat.description} Viewing number {number} can now be booked."
            events.append(Event(at, Kind.EDIT, flat.id, text))
        if self.bumps_per_arrival:
            rate = self.bumps_per_arrival / _DAYS_ON_OFFER
            for at in _by_day(Random(f"{seed} bumps"), rate, since, end):
                events.append(Event(at, Kind.BUMP, flat.id, -at.timestamp()))
        if gone < until:
            events.append(Event(gone, Kind.REMOVAL, flat.id))


def _evenly(dice: Random, per_day: float, at: datetime, until: datetime) -> Iterator[datetime]:
    """A Poisson process."""
    while (days := dice.expovariate(per_day)) < (until - at) / DAY:
        at += days * DAY
        yield at


def _by_day(dice: Random, per_day: float, since: datetime, until: datetime) -> Iterator[datetime]:
    for at in _evenly(dice, per_day * (1 + _SWING), since, until):
        hour = (at - OPENING) % DAY / HOUR
        if dice.uniform(0, 1 + _SWING) < 1 + _SWING * math.cos((hour - 13) / 24 * math.tau):
            yield at
