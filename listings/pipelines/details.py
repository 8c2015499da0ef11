"""Committing what came back for one listing's own page."""

from dataclasses import dataclass
from datetime import datetime

from listings.items import Advert, ChangeKind, Finding, Snapshot
from listings.pipelines import listing
from listings.pipelines.page import Context, PageRecord
from listings.rules.change import decide_detail
from listings.rules.lifecycle import may_strike
from listings.store import listings, pages, sightings


@dataclass(frozen=True, kw_only=True)
class DetailPage(PageRecord):
    listing_id: int
    # None for a page that was skipped as unchanged.
    advert: Advert | None
    snapshot: Snapshot
    run_started_at: datetime

    def store(self, context: Context) -> None:
        row = listings.get(self.listing_id)
        is_first = row.detail_read_at is None
        state = {
            "detail_read_at": context.now,
            "detail_failed_at": None,
            "detail_gone_at": None,
            "consecutive_unchanged": 0 if is_first else row.consecutive_unchanged + 1,
        }
        if self.advert is None:
            listings.update(row, None, detail_due=False, **state)
        else:
            fresh = sightings.cards([row.id], since=self.run_started_at)[row.id].get(context.source)
            decision = decide_detail(
                listings.known(row),
                self.advert,
                fresh,
                context.reader,
                context.similarity_threshold,
            )
            listing.apply(context, row, decision, **state)
        if is_first:
            context.outcome.completed.append(row.id)
        listing.mark_seen(context, [row.id])
        pages.save(pages.detail_key(row.id), self.snapshot)


@dataclass(frozen=True, kw_only=True)
class MissedDetail(PageRecord):
    """The page failed or said "gone". That only moves the listing in the queues."""

    listing_id: int
    gone: bool

    def store(self, context: Context) -> None:
        row = listings.get(self.listing_id)
        if self.gone:
            listings.update(row, detail_gone_at=context.now, detail_failed_at=None)
        else:
            listings.update(row, detail_failed_at=context.now)


@dataclass(frozen=True, kw_only=True)
class Strike(PageRecord):
    listing_id: int
    strikes_needed: int

    def store(self, context: Context) -> None:
        row = listings.get(self.listing_id)
        if not row.is_active or not may_strike(row.last_strike_at, context.now):
            return
        strikes = row.strikes + 1
        is_active = strikes < self.strikes_needed
        listings.update(row, strikes=strikes, last_strike_at=context.now, is_active=is_active)
        pages.forget_pages_of([row.id])
        if not is_active:
            finding = Finding(ChangeKind.REMOVED, old=row.price, currency=row.currency)
            listing.report(context, row, finding)
            context.outcome.removed.append(row.id)
