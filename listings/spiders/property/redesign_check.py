"""One run's doubts about whether the site was redesigned, and what the user is told of them."""

import shlex
from collections import Counter
from collections.abc import Collection, Iterable, Sequence, Set
from dataclasses import replace
from datetime import datetime

from listings.html.page import Page
from listings.items import VERIFICATION, Advert, PageKind
from listings.phrases import amount, area, counted, field_name, shortened
from listings.property.money import Money
from listings.property.queries import listings
from listings.property.queries import redesigns as stored
from listings.property.redesigns import Doubt, Look, Sign, Values, may_show, values_of
from listings.runtime.job import Job
from listings.runtime.problems import Problem
from listings.store import pages
from listings.store.database import transaction
from listings.troubles import Cause

_PAGES = {PageKind.SEARCH: "the cards", PageKind.DETAIL: "the adverts' pages"}
_LONGEST_TITLE = 60


class RedesignCheck:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._known = known = stored.load(job.site, job.source.id)
        if known.standing and (job.force or known.reader != job.reader_tag):
            self._take_users_answer()
        self._doubts = {sign: Doubt(sign, is_standing=True) for sign in known.standing}
        # For each sign, the page that raised its doubt, and the values there before and now.
        self._examples: dict[Sign, tuple[Page, Values, Values]] = {}
        self._unsold = Counter[Sign]()

    def doubt(self, sign: Sign) -> Doubt | None:
        return self._doubts.get(sign)

    def doubts(self, page: PageKind) -> list[Doubt]:
        return [doubt for sign, doubt in self._doubts.items() if sign.page is page]

    def in_doubt(self, page: PageKind, advert: Advert, before: Values) -> set[Sign]:
        """A new advert's sold badge is believed until many known ones have got it too."""
        doubts = (d for d in self.doubts(page) if before or d.is_widespread or not d.sign.is_sold)
        return {doubt.sign for doubt in doubts if may_show(doubt.sign, advert, before)}

    @property
    def stood(self) -> Set[Sign]:
        """Before this run. For these, the earlier values are the measure of a mended reader too."""
        return self._known.standing.keys()

    def accepted(self, look: Look, last_read_at: datetime | None) -> frozenset[Sign]:
        """The look's odd signs that the user has accepted since the advert was last read."""
        since = self._known.accepted
        return frozenset(
            sign
            for sign in look.odd
            if last_read_at and sign in since and last_read_at < since[sign]
        )

    def suspect(self, signs: Iterable[Sign]) -> None:
        for sign in signs:
            doubt = self._doubts.get(sign, Doubt(sign))
            self._doubts[sign] = replace(doubt, is_hunch=True)

    def note_example(self, look: Look, page: Page, before: Values, now: Values) -> None:
        for sign in look.odd:
            if sign not in self._doubts or sign not in self._examples:
                self._examples[sign] = page, before, now

    def count(self, looks: Sequence[Look]) -> None:
        """Those of one page."""
        for sign in {sign for look in looks for sign in look.odd} | self._doubts.keys():
            odd = sum(sign in look.odd for look in looks)
            steady = sum(sign in look.steady for look in looks)
            raised = Doubt(sign, steady_before=self._unsold[sign])
            if doubt := self._doubts.pop(sign, raised).after(odd, steady):
                self._doubts[sign] = doubt
        self._unsold.update(sign for look in looks for sign in look.steady if sign.is_sold)

    def count_unchanged(
        self, page: PageKind, adverts: int = 1, shown: Collection[str] | None = None
    ) -> None:
        """A page with held values has no hash, so one that was skipped is as it was before."""
        signs = (d.sign for d in self.doubts(page) if shown is None or d.sign.field in shown)
        self.count([Look(steady=frozenset({*signs, Sign.sold(page)}))] * adverts)

    def conclude(self, page: PageKind) -> set[Sign]:
        """Drop the doubts that fall short of a redesign, and return the signs of the others."""
        for doubt in self.doubts(page):
            if not doubt.is_redesign:
                del self._doubts[doubt.sign]
        return {doubt.sign for doubt in self.doubts(page)}

    def finish(self) -> None:
        """Store what stands, and make it the run's problem. Call it once all is concluded."""
        job, before = self._job, self._known.standing
        standing = {sign: self._describe(doubt) for sign, doubt in sorted(self._doubts.items())}
        if standing.keys() != before.keys():
            with transaction(within_host=True):
                # Another job may have had the site meanwhile.
                known = stored.load(job.site, job.source.id)
                others = {s: seen for s, seen in known.standing.items() if s not in before}
                known = replace(known, reader=job.reader_tag, standing=others | standing)
                stored.save(job.site, job.source.id, known)
        examples = [self._examples[sign][0] for sign in standing if sign in self._examples]
        # A run that met none of the pages in question must not pass for a recovery.
        if examples or (standing and job.name != VERIFICATION):
            source = shlex.quote(job.source.id)
            message = (
                f"the site seems to be redesigned: {'; '.join(standing.values())}. These values "
                "are held back, and new and removed adverts are still told. If they are read "
                f"wrongly, correct that with `listings teach {source} URL FIELD=VALUE`. If they "
                f"are right, accept them with `listings run --source {source} --force`"
            )
            page = examples[0] if examples else None
            job.problems.note_bad_reading(
                Problem(message, is_collapse=True, page=page, cause=Cause.REDESIGN)
            )

    def _take_users_answer(self) -> None:
        """The new values are accepted, or the reader was mended and is put to the test."""
        job, known = self._job, self._known
        with transaction(within_host=True):
            if job.force and known.reader == job.reader_tag:
                # The other kind of page may not have been looked at yet.
                signs = (sign._replace(page=page) for sign in known.standing for page in _PAGES)
                known.accepted |= dict.fromkeys(signs, job.started_at)
                known.standing = {}
            else:
                stored.hand_prices_over(job.source.id, known.reader, job.reader_tag)
                known.reader = job.reader_tag
            stored.save(job.site, job.source.id, known)

    def _describe(self, doubt: Doubt) -> str:
        sign = doubt.sign
        if doubt.is_standing:
            return self._known.standing[sign]
        page, before, now = self._examples[sign]
        if sign.is_sold:
            listed = counted(doubt.odd, "listing")
            remedy = "a profile's rule for `sold` corrects a hidden badge"
            return f"{_PAGES[sign.page]} of {listed} say sold at once, as at {page.url} ({remedy})"
        if sign.is_loss:
            return f"{_PAGES[sign.page]} no longer show {sign.field}, as at {page.url}"
        old, new = _written(before[sign.field]), _written(now[sign.field])
        return (
            f"on {_PAGES[sign.page]}, the {field_name(sign.field)} of "
            f"{counted(doubt.odd, 'listing')} jumped at once, as from {old} to {new} at {page.url}"
        )


def usual_values(results_key: str) -> list[Values]:
    """Those of the listings that the result page last showed."""
    rows = listings.get_all([entry.listing_id for entry in pages.entries(results_key)])
    return [values_of(listings.advert_of(row)) for row in rows]


def _written(value: Money | float | str) -> str:
    if isinstance(value, Money):
        return amount(value.amount or 0, value.currency)
    return f'"{shortened(value, _LONGEST_TITLE)}"' if isinstance(value, str) else area(value)
