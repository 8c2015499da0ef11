"""Area, rooms and floor."""

import re
from decimal import Decimal

from listings.readers.values.numbers import NUMBER, NUMBER_START, display_number, fold, positive

_SQM_IN_SQFT = Decimal("0.09290304")
_SQM = r"m ?2\b|m\^2|qm\b|sq\.? ?m(?:et\w+)?\b|square met\w+|mq\b|кв\.? ?м\b|м ?2\b|平米"
_SQFT = r"sq\.? ?f(?:ee|oo)?t\b|ft ?2\b|square f(?:ee|oo)t"
_AREA = re.compile(rf"{NUMBER_START}({NUMBER}) ?(?:{_SQM}|({_SQFT}))", re.IGNORECASE)
_ROOMS = re.compile(
    rf"{NUMBER_START}(\d{{1,2}}(?:[.,]\d)?)[ -]?"
    r"(?:zimmer|zi\b|rooms?\b|pièces?\b|locali\b|kamers?\b|poko[ij]|стаен|стаи)",
    re.IGNORECASE,
)
_GROUND_FLOOR = re.compile(
    r"\b(?:eg|erdgescho(?:ss|ß)|(?:hoch)?parterre?|партер|ground|rez-de-chaussée|rdc"
    r"|planta baja|piano terra|begane grond)\b",
    re.IGNORECASE,
)
_BASEMENT = re.compile(r"\b(?:ug|souterrain|untergescho(?:ss|ß)|сутерен|basement)\b", re.IGNORECASE)
# "1. DG" is the first attic level, however many floors lie below it.
_ATTIC_LEVEL = re.compile(r"^\d\.? ?(?:dg|dachgescho)", re.IGNORECASE)
_FLOOR_NUMBER = re.compile(r"(?<![\w-])-?\d{1,3}(?!\d)")


def parse_area(text: str) -> float | None:
    """The first area in the text, in square metres."""
    match = _AREA.search(fold(text))
    if not match:
        return None
    number = display_number(match[1])
    return from_square_feet(number) if match[2] else positive(number)


def from_square_feet(number: Decimal | None) -> float | None:
    return positive(round(number * _SQM_IN_SQFT, 1)) if number else None


def parse_rooms(text: str) -> float | None:
    """The number of rooms. Bedrooms are not rooms."""
    match = _ROOMS.search(fold(text))
    return positive(display_number(match[1])) if match else None


def parse_floor(value: object) -> int | None:
    """The floor, from a field that holds nothing else. The ground floor is 0."""
    if isinstance(value, bool) or not isinstance(value, int | float | Decimal | str):
        return None
    text = fold(str(value)).strip()
    if _GROUND_FLOOR.search(text):
        return 0
    if _BASEMENT.search(text):
        return -1
    match = _FLOOR_NUMBER.search(text)
    return int(match[0]) if match and not _ATTIC_LEVEL.match(text) else None
