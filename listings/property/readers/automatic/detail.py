"""The advert that a page is about, from its structured data, its state and its markup."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from listings.html.sessions import without_session
from listings.items import Advert
from listings.property.readers.automatic.agency import agency_in_markup
from listings.property.readers.automatic.card_bounds import ResultCard, signature_of
from listings.property.readers.automatic.detail_markup import gallery, neighbours, own_markup
from listings.property.readers.automatic.details import completed
from listings.property.readers.automatic.document import Document
from listings.property.readers.automatic.fields.adverts import ChosenFields, PageAdverts
from listings.property.readers.automatic.fields.prices import Amount, price_candidates
from listings.property.readers.automatic.fields.sources import Markup, Sources
from listings.property.readers.automatic.fittings import fittings
from listings.property.readers.automatic.id_patterns import advert_id, holds_id
from listings.property.readers.automatic.images import distinct_photos
from listings.property.readers.automatic.ranker import Candidate, Ranking
from listings.property.readers.automatic.record_advert import Record
from listings.property.readers.automatic.records import own_record
from listings.property.readers.automatic.site_rules import SiteRules
from listings.urls import site_of


@dataclass(eq=False)
class DetailReading:
    document: Document
    site_rules: SiteRules
    structured: Sequence[Advert]
    cards: Sequence[ResultCard]

    @cached_property
    def url(self) -> str:
        """The canonical address, unless the site points every page at its home or search."""
        here = without_session(self.document.page.url)
        stated = self.structured[0].url if self.structured else self.document.canonical_url
        if not stated or site_of(stated) != site_of(here):
            return stated if stated and self.structured else here
        own, other = (advert_id(url, self.site_rules.id_patterns) for url in (here, stated))
        is_home = not stated.split("/", 3)[-1] or stated.count("/") < 3
        return here if is_home or (own and own != other) else stated

    @cached_property
    def id_in_address(self) -> str | None:
        return advert_id(self.url, self.site_rules.id_patterns)

    @cached_property
    def record(self) -> Record | None:
        return own_record(self.document, self.id_in_address)

    @cached_property
    def chosen(self) -> ChosenFields:
        sources = Sources(self.document, self.url, self._markup, self.record, self.structured)
        return PageAdverts([sources], {}).chosen[0]

    @cached_property
    def advert(self) -> Advert:
        document, url = self.document, self.url
        shown = gallery(document, self._neighbours)
        shared = distinct_photos(document, filter(None, [document.meta.get("og:image")]))
        views = [
            *self.structured,
            Advert(
                url=url,
                description=self._markup.description,
                image_urls=shown,
                attributes=fittings(self._markup) | agency_in_markup(self._markup.statements),
            ),
            *([self.record.details(document, url)] if self.record else ()),
            Advert(url=url, image_urls=shared),
        ]
        chosen = replace(
            self.chosen.advert(None),
            description=self._description(views),
            image_urls=self._images(views),
        )
        return replace(completed(chosen, views), external_id=self._id(), promoted=False)

    @property
    def has_price_near_headline(self) -> bool:
        near = (c for c in self._shown_prices if c.features.keys().isdisjoint(("far", "aside")))
        return Ranking("price", near).best() is not None

    @property
    def lists_many_prices(self) -> bool:
        """Several amounts that are set alike are a list whose links could not be found."""
        ranked = Ranking("price", self._shown_prices).accepted
        looks = [(signature_of(c.origin), c.value.label) for c in ranked]
        return bool(looks) and looks.count(looks[0]) > 2

    @cached_property
    def _shown_prices(self) -> list[Candidate[Amount]]:
        found = price_candidates(Sources(self.document, self.url, self._markup))
        return [candidate for candidate in found if "markup" in candidate.features]

    @cached_property
    def _neighbours(self) -> list[ResultCard]:
        return neighbours(self.document, self.url, self.cards, has_id=bool(self.id_in_address))

    @cached_property
    def _markup(self) -> Markup:
        return own_markup(self.document, self.url, self._neighbours)

    def _description(self, views: Sequence[Advert]) -> str | None:
        """The first source's, unless that is a teaser or only a part of another's."""
        meta = self.document.meta
        teasers = [meta.get(name, "") for name in ("og:description", "description")]
        texts = [view.description for view in views if view.description]
        if not texts:
            return teasers[0] or None
        first = _letters(texts[0])
        is_teaser = texts[0].endswith(("...", "…")) or first in map(_letters, teasers)
        for text in texts[1:]:
            letters = _letters(text)
            if len(letters) > len(first) and (is_teaser or letters.startswith(first)):
                return text
        return texts[0]

    def _images(self, views: Sequence[Advert]) -> tuple[str, ...]:
        stated = next((view.image_urls for view in self.structured if view.image_urls), ())
        return stated or max((view.image_urls for view in views), key=len)

    def _id(self) -> str | None:
        stated = next((view.external_id for view in self.structured if view.external_id), None)
        if self.site_rules.declares_ids:
            return stated
        if self.site_rules.id_patterns or self.site_rules.cards:
            return self.id_in_address
        is_long = len(self.id_in_address or "") >= 6 and not holds_id(self.url, stated)
        return self.id_in_address if is_long else stated or self.id_in_address


def _letters(text: str) -> str:
    return re.sub(r"\W+", "", text)
