"""Prices that a site shows in another currency, or converts anew each day. Neither is a change."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from decimal import Decimal

from listings.html.fingerprint import card_hash
from listings.items import may_strike
from listings.pipelines.compare import CardUpdate, ListingUpdate
from listings.pipelines.context import Context
from listings.property import exchange
from listings.property.exchange import CONVERTED_FROM, Step
from listings.property.money import Money
from listings.property.prices import restate, take_price
from listings.property.queries import sightings, site_facts
from listings.store import runs

_KEY = "exchange rates"
# Among the pairs of currencies: prices that move within their own.
_DRIFT = "drift"
_REMEMBERED_FOR = timedelta(days=14)


def take_conversions(updates: Sequence[ListingUpdate], context: Context) -> list[ListingUpdate]:
    """Decides the prices that a rate explains, and returns the other updates."""
    steps = [(update, _step(update)) for update in updates]
    if not any(step and step.old != step.new for _, step in steps):
        return list(updates)
    rates = _Rates([step for _, step in steps if step], context)
    return [update for update, step in steps if not (step and rates.decide(update, step))]


class _Rates:
    def __init__(self, steps: Sequence[Step], context: Context) -> None:
        self._context, self._drift = context, exchange.common_drift(steps)
        # Each with when it was first met.
        self._known = {
            pair: (Decimal(rate), datetime.fromisoformat(at))
            for pair, (rate, at) in site_facts.learned(context.site, _KEY).items()
            if abs(context.now - datetime.fromisoformat(at)) < _REMEMBERED_FOR
        }
        found = {
            pair: (rate, self._known.get(pair, (rate, context.now))[1])
            for pair, rate in exchange.conversion_rates(steps).items()
        }
        if found := found | ({_DRIFT: (self._drift, context.now)} if self._drift else {}):
            self._known |= found
            facts = {pair: [str(rate), at.isoformat()] for pair, (rate, at) in self._known.items()}
            site_facts.save_learned(context.site, _KEY, facts)

    def decide(self, update: ListingUpdate, step: Step) -> bool:
        if step.old == step.new:
            return False
        if step.currencies:
            return self._decide_conversion(update, step, step.currencies)
        is_restated = _has_same_original(update)
        if is_restated is None:
            is_common = self._drift is not None and step.follows(self._drift)
            unseen_for = self._context.now - update.row.last_seen_at
            is_restated = is_common or self._is_drift(step, unseen_for)
        if is_restated:
            _take_as_restated(update)
        return is_restated

    def _decide_conversion(self, update: ListingUpdate, step: Step, pair: str) -> bool:
        context, decision = self._context, update.decision
        there, back = self._known.get(pair), self._known.get(" ".join(reversed(pair.split())))
        past = sightings.past_prices(update.row.id)
        own = [price for price in past if price.currency == step.new_currency]
        if there and not back and not _has_lasted(there[1], context):
            context.outcome.has_waiting_prices = True
            _keep_page_undue(update)
            return True
        rate = there[0] if there else 1 / back[0] if back else None
        # Its last price in this currency is the exact measure, unless it has changed since.
        is_back = bool(own) and own[-1] in past[-1 if rate else -2 :] and bool(back or not rate)
        exact = Step.between(own[-1], Money.of(update.advert)) if is_back else None
        if exact and exact.old != exact.new and not self._is_drift(exact, _REMEMBERED_FOR):
            restate(decision, own[-1])
        elif rate is None:
            return False
        elif step.follows(rate) or (exact and exact.old == exact.new):
            _take_as_restated(update)
            if back and not own:
                # It arrived while the site showed the other currency.
                decision.corrected_price = decision.known.last_price
            return True
        else:
            restate(decision, replace(Money.of(update.advert), amount=round(step.old * rate, 0)))
        take_price(decision, update.advert, update.reader, report=True)
        return True

    def _is_drift(self, step: Step, unseen_for: timedelta) -> bool:
        return exchange.is_drift(step, unseen_for, do_prices_float=_DRIFT in self._known)


def _step(update: ListingUpdate) -> Step | None:
    known = update.decision.known
    # Another project's items may be a shop's, whose prices are seldom round.
    if update.contents is None and not isinstance(update, CardUpdate):
        return None
    if update.before is None or known.price_reader != update.reader or update.advert.sold:
        return None
    if isinstance(update, CardUpdate) and known.card_price_differs:
        return None
    return Step.between(Money.of(known.advert), Money.of(update.advert))


def _has_same_original(update: ListingUpdate) -> bool | None:
    """None unless the site says, and said before, what it has converted the price from."""
    now = update.advert.attributes.get(CONVERTED_FROM)
    before = update.before.advert.attributes.get(CONVERTED_FROM) if update.before else None
    if now:
        attributes = update.decision.known.advert.attributes
        update.decision.set(attributes={**attributes, CONVERTED_FROM: now})
    return now == before if now and before else None


def _has_lasted(since: datetime, context: Context) -> bool:
    return may_strike(since, context.now) or runs.is_repeated_since(context.run_id, since)


def _take_as_restated(update: ListingUpdate) -> None:
    restate(update.decision, Money.of(update.advert), update.advert.total_rent)
    _keep_page_undue(update)


def _keep_page_undue(update: ListingUpdate) -> None:
    """Unless more than the price has changed on its card."""
    previous = update.previous_card if isinstance(update, CardUpdate) else None
    if previous and previous.price and update.before:
        price = previous.price
        as_before = replace(update.advert, price=price.amount, currency=price.currency)
        if card_hash(as_before) == previous.hash:
            update.decision.note(detail_due=update.before.detail_due)
