"""What sellers do: post a flat, post it elsewhere too, take it down and post it again."""

from dataclasses import replace
from itertools import count
from random import Random

from benchmarks.links import mix, writing
from benchmarks.links.mix import draw
from benchmarks.links.model import Fact, Flat, Portal, Posting, Seller
from benchmarks.links.places import TOWNS, Town

_NAMES = "Alpha Nova Domus Prima Urban Atlas Vista Terra Casa Orion Linea Forum Arkada Lumen Delta"
_TRADES = ("Estates", "Immo", "Realty", "Partners", "Invest", "Consult", "Group", "Living")
_FIRST_PORTAL = {Portal.HOMES: 0.60, Portal.CLASSIFIEDS: 0.32, Portal.ABROAD: 0.08}


def asking_price(dice: Random, worth: float) -> int:
    """Round, so that many unrelated flats ask the same."""
    if worth < 10_000:
        step = dice.choice((10, 50, 50))
        return round(worth / step) * step
    step, less = dice.choice(((5000, 0), (5000, 0), (10_000, 1000), (1000, 0), (1000, 100)))
    return round(worth / step) * step - less


def _moved(price: int, factor: float) -> int:
    step = 10 if price < 10_000 else 1000
    return round(price * factor / step) * step


class Sellers:
    def __init__(self, dice: Random, agencies_in_a_town: int) -> None:
        self._dice, self._ids = dice, count(1_000_001)
        self._agencies = {
            town.name: [self._new_agency() for _ in range(agencies_in_a_town)] for town in TOWNS
        }
        self._sizes = [1 / rank for rank in range(2, agencies_in_a_town + 2)]

    def agency(self, town: Town, other_than: Seller | None = None) -> Seller:
        chosen = self._dice.choices(self._agencies[town.name], self._sizes)[0]
        return self.agency(town, other_than) if chosen is other_than else chosen

    def first(self, flat: Flat, seller: Seller, day: float, price: int) -> Posting:
        dice = self._dice
        portal = draw(dice, _FIRST_PORTAL)
        photos = 0 if self.happens(mix.NO_PHOTOS) else dice.randint(4, 16)
        return Posting(
            id=next(self._ids),
            flat=flat,
            portal=portal,
            seller=seller,
            posted=day,
            removed=day + self.lifetime(flat),
            price=price,
            area=flat.area,
            text=writing.compose(dice, flat),
            headline=dice.getrandbits(30),
            photos=self.upload(portal, photos),
            reference=self._reference(),
            states_floor=not self.happens(mix.FLOOR_UNSTATED),
            states_street=self.happens(mix.STREET_STATED),
            is_translated=portal is Portal.ABROAD and self.happens(mix.TRANSLATED),
        )

    def twins(self, first: Posting) -> list[Posting]:
        others = [portal for portal in Portal if portal is not first.portal]
        if first.portal is not Portal.ABROAD and self.happens(0.3):
            others.reverse()
        return [self._twin(first, portal) for portal in others[: draw(self._dice, mix.TWINS)]]

    def with_relistings(self, adverts: list[Posting]) -> list[Posting]:
        """The life of one property, from its first advert and that one's twins."""
        dice, past = self._dice, []
        rate = mix.RELISTED_NEW_BUILD if adverts[0].flat.development else mix.RELISTED
        adverts = [self._with_cut(advert) for advert in adverts]
        while self.happens(rate):
            old, *twins = adverts
            day = old.removed + dice.uniform(*draw(dice, mix.RELISTING_GAP_DAYS))
            new = self._relisting(old, day)
            if self.happens(mix.TWINS_STAY_UP):
                past.append(old)
                adverts = [new, *(replace(twin, removed=self._end(new)) for twin in twins)]
                continue
            past += adverts
            own = [twin for twin in twins if twin.seller is new.seller]
            adverts = [new, *(self._own_twin(new, twin.portal) for twin in own)]
        return past + adverts

    def copy(self, posting: Posting, **changes: object) -> Posting:
        """An advert of another property, made from this one."""
        return replace(posting, id=next(self._ids), reference=self._reference(), **changes)

    def upload(self, portal: Portal, photos: int) -> tuple[str, ...]:
        bits = self._dice.getrandbits
        return tuple(f"https://img.{portal}/photos/{bits(64):016x}.jpg" for _ in range(photos))

    def lifetime(self, flat: Flat) -> float:
        return 3 + self._dice.gammavariate(2, 18 if flat.deal == "sale" else 8)

    def happens(self, share: float) -> bool:
        return self._dice.random() < share

    def _twin(self, first: Posting, portal: Portal) -> Posting:
        if not self.happens(mix.TWIN_BY_ANOTHER_AGENT):
            return self._own_twin(first, portal)
        dice = self._dice
        portal = first.portal if self.happens(mix.RIVAL_ON_THE_SAME_PORTAL) else portal
        day = dice.uniform(first.posted, min(first.posted + 14, first.removed))
        twin = self._by_rival(self._follower(first, portal, day))
        if self.happens(mix.RIVAL_PRICE_DIFFERS):
            twin = replace(twin, price=_moved(twin.price, dice.uniform(0.97, 1.04)))
        where = ", same portal" if portal is first.portal else _translation(first, twin)
        return replace(twin, removed=self._end(first), case=f"twin: another agent{where}")

    def _own_twin(self, first: Posting, portal: Portal) -> Posting:
        dice, how = self._dice, draw(self._dice, mix.TWIN_TEXT)
        twin = self._follower(first, portal, first.posted + dice.choice((0, 0, 3)) * dice.random())
        differs = self.happens(mix.TWIN_PRICE_DIFFERS)
        price = _moved(twin.price, dice.uniform(0.98, 1.03))
        return replace(
            twin,
            removed=self._end(first),
            price=price if differs else twin.price,
            area=self._rounded(first, mix.TWIN_ROUNDS_AREA),
            text=writing.changed(dice, first.text, how, first.flat),
            photos=first.photos if self.happens(mix.TWIN_SHARES_PHOTO_URLS) else twin.photos,
            case=f"twin: same agent{_translation(first, twin) or f', {how} text'}",
        )

    def _relisting(self, old: Posting, day: float) -> Posting:
        dice, how = self._dice, draw(self._dice, mix.RELISTING_TEXT)
        new = self._follower(old, old.portal, day)
        if how == "rewritten" and self.happens(mix.RELISTING_BY_ANOTHER_AGENT):
            new = replace(self._by_rival(new), case="relisting: another agent")
        else:
            new = replace(
                new,
                area=self._rounded(old, mix.RELISTING_ROUNDS_AREA),
                text=writing.changed(dice, old.text, how, old.flat),
                headline=old.headline if how == "same" else dice.getrandbits(30),
                photos=old.photos if self.happens(mix.RELISTING_KEEPS_PHOTO_URLS) else new.photos,
                is_translated=old.is_translated,
                case=f"relisting: {how} text",
            )
        price = self._lowered(new.price) if self.happens(mix.RELISTING_PRICE_CUT) else new.price
        return replace(new, price=price, removed=day + self.lifetime(old.flat))

    def _follower(self, origin: Posting, portal: Portal, day: float) -> Posting:
        return replace(
            origin,
            id=next(self._ids),
            origin=origin.id,
            portal=portal,
            posted=day,
            price=origin.price_at(day),
            cut=None,
            photos=self.upload(portal, len(origin.photos)),
            is_translated=portal is Portal.ABROAD and self.happens(mix.TRANSLATED),
        )

    def _by_rival(self, posting: Posting) -> Posting:
        flat = posting.flat
        seller = self.agency(flat.place.town, other_than=posting.seller)
        own = self.first(flat, seller, posting.posted, posting.price)
        return replace(
            own,
            origin=posting.origin,
            portal=posting.portal,
            is_translated=posting.is_translated,
            area=self._rounded(own, mix.RIVAL_ROUNDS_AREA),
            photos=self.upload(posting.portal, len(own.photos)),
        )

    def _with_cut(self, posting: Posting) -> Posting:
        if posting.flat.development or not self.happens(mix.PRICE_CUT_IN_PLACE):
            return posting
        day = self._dice.uniform(posting.posted, posting.removed)
        return replace(posting, cut=(day, self._lowered(posting.price)))

    def _lowered(self, price: int) -> int:
        return _moved(price, self._dice.uniform(0.90, 0.98))

    def _rounded(self, posting: Posting, share: float) -> float:
        area = posting.area
        ways = (round(area), int(area), int(area) + 1, round(area / 5) * 5)
        return float(self._dice.choice(ways)) if self.happens(share) else area

    def _end(self, leader: Posting) -> float:
        """Twins come down with the first advert, or are forgotten for some days."""
        return leader.removed + self._dice.choice((0, 0, 6)) * self._dice.random()

    def _reference(self) -> str:
        return str(self._dice.randint(1000, 99_999))

    def _new_agency(self) -> Seller:
        dice = self._dice
        lines = dice.sample(writing.BOOK["boilerplate"], dice.randint(1, 6))
        return Seller(
            f"{' '.join(dice.sample(_NAMES.split(), 2))} {dice.choice(_TRADES)}",
            tuple(Fact(line, dice.randint(8, 48)) for line in lines),
            self.happens(mix.AGENCY_LOGO_AS_PHOTO),
            draw(dice, mix.AGENCY_REFERENCE),
        )


def _translation(one: Posting, other: Posting) -> str:
    return ", other language" if one.is_translated != other.is_translated else ""
