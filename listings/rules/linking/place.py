"""Where an advert says that its property is, in a form that two portals can agree on."""

import math
import re
from dataclasses import dataclass

from anyascii import anyascii

from listings.items import Advert
from listings.rules.sentences import words

# In Latin letters, as words of their own and as endings.
_STREET_WORDS = frozenset(
    words(
        "ul ulitsa bul bulevard blvd boulevard st street rd road ave avenue lane drive close way "
        "square rue via viale calle avenida rua str strasse gasse weg platz allee ring"
    )
)
_STREET_ENDING = re.compile(
    r"(?<=[a-z]{3})(strasse|str|gasse|weg|platz|allee|gurtel|damm|ufer|zeile|straat|laan|gracht)$"
)
_FILLERS = frozenset(
    words("gr grad kv zh zhk bezirk district city town oblast no nr the am an der de")
)
_HOUSE_NUMBER = re.compile(r"\d{1,3}[a-z]?")
_POSTCODE = re.compile(r"\b\d{4,5}\b")
_DOOR = re.compile(r"/.*|\b(?:top|tur|stiege|apt|apartment|flat|unit|ap|et|vh)\b\.? ?\w+")
_METRES_A_DEGREE = 111_200


@dataclass(frozen=True, slots=True)
class Place:
    street: frozenset[str]
    # On that street.
    number: str | None
    postcode: str | None
    district: str | None
    # All that names the district and the town.
    names: frozenset[str]
    position: tuple[float, float] | None

    def is_on_street_of(self, other: "Place") -> bool:
        ours, theirs = self.street, other.street
        return bool(ours and theirs) and (ours <= theirs or theirs <= ours)

    def metres_from(self, other: "Place") -> float | None:
        if not (self.position and other.position):
            return None
        north = self.position[0] - other.position[0]
        east = (self.position[1] - other.position[1]) * math.cos(math.radians(self.position[0]))
        return math.hypot(north, east) * _METRES_A_DEGREE


def place_of(advert: Advert) -> Place:
    address = _latin(advert.address)
    parts = [re.findall("[a-z0-9]+", _DOOR.sub("", part)) for part in address.split(",")]
    district = _names(re.findall("[a-z0-9]+", _latin(advert.district)))
    street = next((part for part in parts if _is_street(part, district)), [])
    elsewhere = _names([word for part in parts if part is not street for word in part])
    postcode = _POSTCODE.search(address)
    return Place(
        street=frozenset(
            _spelt(_STREET_ENDING.sub("", word))
            for word in street
            if word.isalpha() and word not in _STREET_WORDS and word not in _FILLERS
        ),
        number=next(filter(_HOUSE_NUMBER.fullmatch, reversed(street)), None),
        postcode=_latin(advert.postcode).replace(" ", "") or (postcode and postcode[0]),
        district=" ".join(sorted(district or elsewhere)) or None,
        names=district | elsewhere,
        position=_position(advert),
    )


def _is_street(part: list[str], district: frozenset[str]) -> bool:
    """A name and a number alone may be a district, such as Mladost 4."""
    if any(word in _STREET_WORDS or _STREET_ENDING.search(word) for word in part):
        return True
    has_number = any(map(_HOUSE_NUMBER.fullmatch, part)) and _FILLERS.isdisjoint(part)
    is_high = any(word.isdigit() and 10 < int(word[:4]) < 1000 for word in part)
    return has_number and is_high and not _names(part) <= district


def _names(parts: list[str]) -> frozenset[str]:
    kept = (word for word in parts if word not in _FILLERS and not _POSTCODE.fullmatch(word))
    return frozenset(_spelt(word) for word in kept if len(word) > 1 or word.isdigit())


def _latin(text: str | None) -> str:
    return anyascii(text or "").lower().replace("'", "")


def _spelt(word: str) -> str:
    """The same for Währing and Waehring, and for София, Sofiya and Sofia."""
    return (
        re.sub(r"(?<=[aou])e|(?<=i)y|(.)(?=\1)", "", word).replace("y", "i")
        if word.isalpha()
        else word
    )


def _position(advert: Advert) -> tuple[float, float] | None:
    """None for one with two decimals, which is a kilometre out."""
    north, east = advert.latitude, advert.longitude
    if north is None or east is None or (round(north, 2), round(east, 2)) == (north, east):
        return None
    return north, east
