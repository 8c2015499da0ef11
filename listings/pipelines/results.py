"""Committing a page of search results."""

from collections.abc import Sequence
from dataclasses import dataclass

from listings.items import Advert, ChangeKind, Finding, Reading, Snapshot
from listings.pipelines import listing
from listings.pipelines.identity import KnownListings
from listings.pipelines.page import Context, PageRecord
from listings.rules.change import Known, decide_card, remember_card
from listings.rules.money import Money
from listings.rules.paging import Baseline, Entry
from listings.store import listings, pages, sightings
from listings.store.models import Listing


@dataclass(frozen=True, kw_only=True)
class ResultPage(PageRecord):
    number: int
    requested_url: str
    reading: Reading[Advert]
    snapshot: Snapshot
    baseline: Baseline

    def store(self, context: Context) -> None:
        cards = self.reading.items
        known = KnownListings(context.site, context.source, context.reader, cards)
        rows = [known.find(card) for card in cards]
        baseline_from = self.baseline.starts_at(
            [bool(row and not card.promoted) for row, card in zip(rows, cards, strict=True)]
        )
        entries: dict[int, Entry] = {}
        for position, card in enumerate(cards):
            row = known.find(card)
            if row is None:
                row = _create(context, card, baseline=position >= baseline_from)
                known.add(row)
            elif row.id not in entries:
                _update(context, known, row, card)
            elif card.promoted:
                # It is on the page twice, and its place in the order is the one that counts.
                continue
            entries.pop(row.id, None)
            entries[row.id] = Entry(row.id, card.promoted, is_new=known.own_card(row) is None)
        _see(context, list(entries.values()))

        key = pages.results_key(context.source, self.number)
        pages.save(
            key,
            self.snapshot,
            source=context.source,
            number=self.number,
            requested_url=self.requested_url,
            next_url=self.reading.next_url,
            total=self.reading.total,
            capped=self.reading.capped,
        )
        pages.save_entries(key, context.outcome.entries)


@dataclass(frozen=True, kw_only=True)
class UnchangedResultPage(PageRecord):
    """Skipped is still seen."""

    number: int
    snapshot: Snapshot

    def store(self, context: Context) -> None:
        key = pages.results_key(context.source, self.number)
        _see(context, pages.entries(key))
        pages.save(key, self.snapshot)


def _create(context: Context, card: Advert, *, baseline: bool) -> Listing:
    price = Money(card.price, card.currency) if card.price else None
    state = Known(advert=card, last_price=price, price_reader=context.reader)
    row = listings.create(context.site, state, context.now)
    if price:
        listings.add_price(row, price, context.now)
    sightings.save_card(
        context.source, row.id, remember_card(card, context.reader, None), context.now
    )
    finding = Finding(ChangeKind.NEW, new=card.price, currency=card.currency, baseline=baseline)
    listing.report(context, row, finding)
    context.outcome.created.append(row.id)
    return row


def _update(context: Context, known: KnownListings, row: Listing, card: Advert) -> None:
    before, previous = listings.known(row), known.previous_card(row)
    decision = decide_card(before, card, previous, context.reader, context.similarity_threshold)
    if decision.known != before:
        listing.apply(context, row, decision)
    remembered = remember_card(card, context.reader, previous)
    if remembered != known.own_card(row):
        sightings.save_card(context.source, row.id, remembered, context.now)


def _see(context: Context, entries: Sequence[Entry]) -> None:
    listing_ids = [entry.listing_id for entry in entries]
    listing.mark_seen(context, listing_ids)
    sightings.mark_seen(context.source, listing_ids, context.now)
    context.outcome.entries += entries
