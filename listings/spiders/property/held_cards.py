"""Cards whose values wait for what the run's other result pages show.

Paging needs each page committed at once. So it goes in without the values that are in doubt, and
without its hash, and those cards are committed again if the doubt is settled.
"""

from dataclasses import replace
from typing import NamedTuple

from listings.html.page import Page
from listings.items import Advert, PageKind
from listings.pipelines.context import Outcome
from listings.pipelines.redesigns import AcceptedValues
from listings.pipelines.result_pages import ReleasedCards, ResultPage
from listings.property import redesigns
from listings.property.changes import StoredCard, filled_fields
from listings.property.queries import listings
from listings.property.queries.identity import KnownListings
from listings.property.queries.redesigns import last_shown_at
from listings.property.redesigns import Look, Sign, Values, values_of
from listings.runtime.job import Job
from listings.spiders.property.redesign_check import RedesignCheck, usual_values
from listings.store import pages

_RESULTS = PageKind.SEARCH


class _Held(NamedTuple):
    card: Advert
    signs: set[Sign]
    # What was remembered of it, once it was committed without them.
    remembered: StoredCard | None


class HeldCards:
    def __init__(self, job: Job, check: RedesignCheck) -> None:
        self._job, self._check = job, check
        self._waiting: list[tuple[ResultPage, list[_Held]]] = []

    async def commit(self, record: ResultPage, page: Page, known: KnownListings) -> Outcome:
        cards, check = record.reading.items, self._check
        compared = [(card, *await self._compare(card, known, page)) for card in cards]
        looks = [look for _, look, _ in compared]
        check.count(looks)
        if not any(sign for look in looks for sign in look.steady if not sign.is_loss):
            new = [values_of(card) for card in cards if not known.find(card)]
            usual = usual_values(pages.results_key(record.scope, record.number)) if new else ()
            check.suspect(Sign(_RESULTS, name) for name in redesigns.out_of_line(new, usual))

        in_doubt = [check.in_doubt(_RESULTS, card, before) for card, _, before in compared]
        held = [(card, signs) for card, signs in zip(cards, in_doubt, strict=True) if signs]
        if not held:
            return await self._job.commit(record)
        shown = tuple(map(_without, cards, in_doubt))
        urls = {card.url for card, _ in held}
        outcome = await self._job.commit(_with_cards(record, shown, urls))
        known = self._known(cards)
        self._waiting.append((record, [_Held(c, signs, _own_card(known, c)) for c, signs in held]))
        return outcome

    async def resolve(self) -> None:
        """Commit the values that no redesign holds back, unless a later card has been stored."""
        standing = self._check.conclude(_RESULTS)
        waiting, self._waiting = self._waiting, []
        for record, held in waiting:
            held = [one for one in held if one.signs - standing]
            known = self._known(tuple(one.card for one in held))
            held = [one for one in held if _own_card(known, one.card) == one.remembered]
            if held:
                cards = tuple(_without(one.card, one.signs & standing) for one in held)
                urls = {one.card.url for one in held if one.signs & standing}
                released = replace(_with_cards(record, cards, urls), accept_collapse=True)
                await self._job.commit(ReleasedCards(**vars(released)))

    def _known(self, cards: tuple[Advert, ...]) -> KnownListings:
        job = self._job
        return KnownListings(job.site, job.source.id, job.reader_tag, cards)

    async def _compare(self, card: Advert, known: KnownListings, page: Page) -> tuple[Look, Values]:
        """Also returns the values that it showed before."""
        job, check, row = self._job, self._check, known.find(card)
        previous = known.previous_card(row) if row else None
        if not (row and previous):
            return Look(), {}
        if previous.sold or (card.sold and not row.is_active):
            return Look(), {"sold": True}
        stored, now = values_of(listings.advert_of(row)), values_of(card)
        # A figure that the card did not show before is measured by the advert's page.
        before = {n: v for n, v in stored.items() if n not in (*previous.fields, "title")}
        before |= values_of(previous)
        fields = previous.fields, filled_fields(card)
        look = redesigns.look_at_badge(_RESULTS, was_sold=False, is_sold=card.sold)
        if not card.sold:
            values = redesigns.look_at(_RESULTS, [before, stored], now, *fields)
            look = values._replace(steady=values.steady | look.steady)
        if previous.reader != job.reader_tag:
            look = look.only(check.stood)
        if look.odd and (accepted := check.accepted(look, last_shown_at(job.source.id, row.id))):
            await job.commit(AcceptedValues(row.id, card, accepted, job.reader_tag))
            look = look._replace(odd=look.odd - accepted)
        check.note_example(look, page, before, now)
        return look, before


def _own_card(known: KnownListings, card: Advert) -> StoredCard | None:
    row = known.find(card)
    return known.own_card(row) if row else None


def _without(card: Advert, signs: set[Sign]) -> Advert:
    return redesigns.without(card, {sign.field for sign in signs})


def _with_cards(record: ResultPage, cards: tuple[Advert, ...], held_urls: set[str]) -> ResultPage:
    return replace(record, reading=replace(record.reading, items=cards), held=frozenset(held_urls))
