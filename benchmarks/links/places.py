"""The towns of the simulated market, and where in them a building stands."""

from dataclasses import dataclass
from enum import IntEnum
from random import Random


class Language(IntEnum):
    GERMAN = 0
    BULGARIAN = 1
    ENGLISH = 2


@dataclass(frozen=True)
class Town:
    name: str
    english: str
    language: Language
    centre: tuple[float, float]
    # Euros for a square metre, and its monthly rent.
    price: int
    rent: int
    # With their postcodes. The first has the most adverts.
    districts: dict[str, int]


def _districts(names: str, *postcodes: int) -> dict[str, int]:
    return dict(zip(names.split(", "), postcodes, strict=True))


_VIENNA = _districts(
    "Favoriten, Donaustadt, Landstraße, Meidling, Währing", 1100, 1220, 1030, 1120, 1180
)
_GRAZ = _districts("Jakomini, Lend, Sankt Leonhard", 8010, 8020, 8010)
_SOFIA = _districts(
    "Студентски град, Кръстова вада, Лозенец, Младост 1, Младост 4", 1700, 1407, 1164, 1750, 1715
)
_PLOVDIV = _districts("Тракия, Кършияка, Център", 4023, 4003, 4000)
TOWNS = (
    Town("Wien", "Vienna", Language.GERMAN, (48.208, 16.373), 5600, 17, _VIENNA),
    Town("София", "Sofia", Language.BULGARIAN, (42.680, 23.330), 2300, 9, _SOFIA),
    Town("Graz", "Graz", Language.GERMAN, (47.071, 15.439), 3700, 13, _GRAZ),
    Town("Пловдив", "Plovdiv", Language.BULGARIAN, (42.144, 24.750), 1450, 6, _PLOVDIV),
)
TOWN_WEIGHTS = (35, 40, 10, 15)

_STREETS = {
    Language.GERMAN: "Linden Quellen Schiller Mozart Garten Brunnen Kloster Mühl Haydn Ahorn Berg "
    "Feld Schul Kirchen Rosen Lerchen Weiden Kepler Anger Teich",
    Language.BULGARIAN: "Липа Извор Вазов Ботев Шипка Родопи Пирин Марица Искър Явор Оборище Бреза "
    "Акация Раковски Дунав Балкан Вихрен Янтра Здравец Кокиче",
}
_LATIN = "a b v g d e zh z i y k l m n o p r s t u f h ts ch sh sht a y yu ya ae oe ue ss"
_TO_LATIN = dict(zip("абвгдежзийклмнопрстуфхцчшщъьюяäöüß", _LATIN.split(), strict=True))
_ROMANISED = str.maketrans(_TO_LATIN | {k.upper()[0]: v.title() for k, v in _TO_LATIN.items()})
# The capital of ß is SS.
del _ROMANISED[ord("S")]


def romanised(name: str) -> str:
    return name.translate(_ROMANISED)


@dataclass(frozen=True)
class Place:
    town: Town
    district: str
    street: str
    house: int
    point: tuple[float, float]
    district_centre: tuple[float, float]
    # Its prices against the town's.
    level: float

    @property
    def postcode(self) -> str:
        return str(self.town.districts[self.district])


def some_place(dice: Random, town: Town) -> Place:
    names = list(town.districts)
    district = dice.choices(names, [1 / rank for rank in range(1, len(names) + 1)])[0]
    fixed = Random(district)
    centre = _near(fixed, town.centre, 0.035)
    street, house = dice.choice(_STREETS[town.language].split()), dice.randint(1, 60)
    along = _near(Random(district + street), centre, 0.008)
    if town.language is Language.GERMAN:
        street += fixed.choice(("gasse", "straße"))
    point = (along[0], along[1] + house * 0.0001)
    return Place(town, district, street, house, point, centre, fixed.uniform(0.85, 1.25))


def _near(dice: Random, point: tuple[float, float], degrees: float) -> tuple[float, float]:
    return point[0] + dice.uniform(-degrees, degrees), point[1] + dice.uniform(-degrees, degrees)
