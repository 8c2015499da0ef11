"""A seeded market: single flats and new developments, and every advert of each."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from random import Random

from benchmarks.links import mix, writing
from benchmarks.links.model import Flat, Posting, Seller
from benchmarks.links.places import TOWN_WEIGHTS, TOWNS, Language, some_place
from benchmarks.links.sellers import Sellers, asking_price

_ROOMS = {1: 0.12, 2: 0.43, 3: 0.35, 4: 0.10}
_USUAL_AREA = {1: 38, 2: 60, 3: 86, 4: 118}
_FLOORS = {0: 8, 1: 16, 2: 19, 3: 19, 4: 15, 5: 11, 6: 6, 7: 4, 8: 2}
_PROJECTS = "Park Sky Green City River Sun Garden Royal Central Panorama Smart Grand"
_PROJECT_ENDINGS = ("Residence", "Homes", "View", "Quartier", "Towers", "Court")
_PROPERTIES_FOR_AN_AGENCY = 150


def simulate(seed: int, properties: int) -> list[Posting]:
    """In the order in which they were posted. The last development may add a few properties."""
    market = _Market(seed, properties)
    postings: list[Posting] = []
    made = 0
    for make, until in ((market.development, mix.NEW_BUILD), (market.single_flat, 1)):
        while made < properties * until:
            for adverts in make():
                postings += market.sellers.with_relistings(adverts)
                made += 1
    return sorted(postings, key=lambda posting: posting.posted)


class _Market:
    """Its makers yield, for each property, the first advert and its twins."""

    def __init__(self, seed: int, properties: int) -> None:
        self._dice, self._ids = Random(seed), count(1)
        self.sellers = Sellers(self._dice, max(5, properties // _PROPERTIES_FOR_AN_AGENCY))

    def single_flat(self) -> Iterator[list[Posting]]:
        dice, sellers = self._dice, self.sellers
        flat = self._flat("rent" if sellers.happens(mix.FOR_RENT) else "sale", is_new=False)
        is_private = sellers.happens(mix.PRIVATE_SELLER)
        seller = Seller(None) if is_private else sellers.agency(flat.place.town)
        first = sellers.first(flat, seller, self._day(), self._price(flat))
        yield [first, *sellers.twins(first)]
        if flat.deal == "sale" and sellers.happens(mix.ALSO_FOR_RENT):
            let = replace(flat, id=next(self._ids), deal="rent")
            day = dice.uniform(first.posted, first.removed)
            times = {"posted": day, "removed": day + sellers.lifetime(let)}
            yield [sellers.copy(first, flat=let, price=self._price(let), **times)]

    def development(self) -> Iterator[list[Posting]]:
        dice, sellers = self._dice, self.sellers
        name = f"{dice.choice(_PROJECTS.split())} {dice.choice(_PROJECT_ENDINGS)}"
        show_flat = replace(
            self._flat("sale", is_new=True),
            development=name,
            units_in_development=dice.randint(40, 120),
        )
        model = sellers.first(show_flat, sellers.agency(show_flat.place.town), self._day(), 1)
        model = replace(model, states_floor=not sellers.happens(mix.UNIT_FLOOR_UNSTATED))
        # What is decided for the model's twins holds for those of every unit.
        models = [model, *sellers.twins(model)]
        shares_urls = sellers.happens(mix.RENDERINGS_SHARE_URLS)
        in_turn = sellers.happens(mix.RELEASED_IN_TURN)
        for plan in self._plans(show_flat):
            day = model.posted
            for flat, price in plan:
                end = day + sellers.lifetime(flat) * (0.4 if in_turn else 1.5)
                adverts: list[Posting] = []
                for like in models:
                    photos = sellers.upload(like.portal, len(like.photos))
                    unit = sellers.copy(
                        like,
                        flat=flat,
                        price=price,
                        area=flat.area if like.area == show_flat.area else float(round(flat.area)),
                        posted=min(day + like.posted - model.posted, end - 1),
                        removed=end,
                        photos=like.photos if shares_urls else photos,
                        origin=adverts[0].id if adverts else None,
                    )
                    is_own_twin = adverts and like.seller is model.seller
                    reference = (adverts[0] if is_own_twin else unit).reference
                    adverts.append(replace(unit, reference=reference))
                yield adverts
                day = end + dice.uniform(0, 5) if in_turn else day

    def _plans(self, show_flat: Flat) -> Iterator[list[tuple[Flat, int]]]:
        """For each floor plan, its advertised units with their prices."""
        dice, happens = self._dice, self.sellers.happens
        rate = show_flat.place.town.price * show_flat.place.level * dice.uniform(1.05, 1.3)
        premium = dice.uniform(0.005, 0.025) if happens(mix.PRICED_BY_FLOOR) else 0
        is_numbered, step = happens(mix.UNIT_NUMBERS), dice.choice((1, 100, 1000))
        for plan in range(dice.randint(1, 4)):
            rooms = mix.draw(dice, _ROOMS)
            areas = [round(_USUAL_AREA[rooms] * dice.lognormvariate(0, 0.12), 2)]
            if happens(mix.MIRRORED):
                more = 0 if happens(mix.MIRRORED_EXACTLY) else dice.uniform(0.1, 1.5)
                areas.append(round(areas[0] + more, 2))
            units = []
            for floor in dice.sample(range(1, 8), dice.randint(1, 4)):
                for side, area in enumerate(areas):
                    number = (floor - 1) * 8 + plan * 2 + side + 1 if is_numbered else None
                    shape = {"rooms": rooms, "area": area, "floor": floor, "unit": number}
                    price = round(area * rate * (1 + premium * floor) / step) * step
                    units.append((replace(show_flat, id=next(self._ids), **shape), price))
            yield units

    def _flat(self, deal: str, *, is_new: bool) -> Flat:
        dice = self._dice
        town, rooms = dice.choices(TOWNS, TOWN_WEIGHTS)[0], mix.draw(dice, _ROOMS)
        has_decimals = is_new or (town.language is Language.GERMAN and dice.random() < 0.5)
        area = round(_USUAL_AREA[rooms] * dice.lognormvariate(0, 0.14), 2 if has_decimals else 0)
        if not has_decimals and dice.random() < 0.3:
            area = round(area / 5) * 5.0
        return Flat(
            id=next(self._ids),
            building=dice.getrandbits(48),
            place=some_place(dice, town),
            deal=deal,
            rooms=rooms,
            area=area,
            floor=mix.draw(dice, _FLOORS),
            mood=dice.choice(writing.BOOK["moods"]),
            facts=writing.some_facts(dice, is_new=is_new),
        )

    def _price(self, flat: Flat) -> int:
        town = flat.place.town
        rate = (town.price if flat.deal == "sale" else town.rent) * flat.place.level
        return asking_price(self._dice, flat.area * rate * self._dice.lognormvariate(0, 0.13))

    def _day(self) -> float:
        return self._dice.uniform(-mix.DAYS_BEFORE, mix.DAYS)
