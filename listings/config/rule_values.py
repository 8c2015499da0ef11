"""The values of an alert rule as people type them: quiet hours, days, floors and choices."""

import re
from collections.abc import Callable, Collection
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from difflib import get_close_matches
from time import strptime
from typing import NamedTuple

from listings.config.yaml_file.values import WORD_SEPARATOR, as_list
from listings.phrases import right_name

# With the other words that mean the whole kind. "Penthouse" or "villa" means only some of one.
PROPERTY_KINDS = {
    "flat": ("apartment", "wohnung", "appartement", "апартамент"),
    "house": ("haus", "maison", "къща"),
    "parking": ("garage",),
    "plot": ("land", "grundstück"),
    "office": ("büro",),
    "shop": ("retail",),
    "storage": ("warehouse",),
}
_KIND_BY_WORD = {word: kind for kind, words in PROPERTY_KINDS.items() for word in (kind, *words)}
_CLOCK = r"(\d{1,2})(?:[:.h]?(\d\d))?(?::00)? ?(?:([ap])\.?m\.?|h|uhr)?"
_HOURS = re.compile(rf"(?:from )?{_CLOCK} ?(?:[-–—−~〜]|to|until|bis) ?{_CLOCK}")
_DAY_FORMATS = ("%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y")


class QuietHours(NamedTuple):
    start: time
    end: time

    def end_after(self, now: datetime, zone: tzinfo | None) -> datetime | None:
        """None outside them. They follow the wall clock, also on the night when that is reset."""
        local = now.astimezone(zone)
        has_begun, is_before_end = local.time() >= self.start, local.time() < self.end
        crosses_midnight = self.end < self.start
        if not (any if crosses_midnight else all)((has_begun, is_before_end)):
            return None
        day = local.date() + timedelta(days=not is_before_end)
        return datetime.combine(day, self.end, zone).astimezone(UTC)


def quiet_hours(value: object) -> QuietHours:
    if isinstance(value, dict):
        value = [value.get("from", value.get("start")), value.get("to", value.get("end"))]
    text = " ".join("-".join(map(str, as_list(value))).lower().split())
    with suppress(ValueError):
        if found := _HOURS.fullmatch(text):
            hours = QuietHours(_time(*found.groups()[:3]), _time(*found.groups()[3:]))
            # In "10-7am" the ten may be of either half of the day.
            if hours.start != hours.end and bool(found[3]) == bool(found[6]):
                return hours
    raise ValueError(f"must be two different times such as 22:00-07:00, not {text!r}.")


def _time(hour: str, minute: str | None, half: str | None) -> time:
    if half and not 1 <= int(hour) <= 12:
        raise ValueError(hour)
    hours = int(hour) % 12 + 12 * (half == "p") if half else int(hour)
    return time(0 if hours == 24 else hours, int(minute or 0))


def day(value: object) -> object:
    """01/03/2027 is refused, since it is March to some and January to others."""
    if not isinstance(value, str):
        return value
    text = value.strip().replace(",", "").replace(". ", ".")
    for written_as in _DAY_FORMATS:
        with suppress(ValueError):
            return date(*strptime(text, written_as)[:3])
    raise ValueError(f"must be a day such as 2027-03-01, not {value!r}.")


def floor(value: object) -> int:
    text = str(value).strip().lower().replace("−", "-")
    if text in ("ground", "ground floor", "eg"):
        return 0
    if not (found := re.fullmatch(r"([-+]?\d{1,3})(?:\.|st|nd|rd|th)?", text)):
        raise ValueError(f"must be a whole number, with 0 for the ground floor, not {value!r}.")
    return int(found[1])


def property_type(word: str) -> str:
    """Any word of a site's is one, but for a slip of one of ours."""
    plain = word.lower()
    if kind := _KIND_BY_WORD.get(plain) or _KIND_BY_WORD.get(plain.removesuffix("s")):
        return kind
    for close in get_close_matches(plain, _KIND_BY_WORD, n=1, cutoff=0.75):
        if abs(len(close) - len(plain)) <= 1 and plain.isascii() and close[0] == plain[0]:
            raise ValueError(f"has no type {word!r}. Did you mean {close!r}?")
    return word


def some_of(noun: str, names: Collection[str]) -> Callable[[object], tuple[str, ...]]:
    """None of the names holds a comma, so a list of them needs no brackets."""

    def one(value: object) -> str:
        name = re.sub("[ -]", "_", str(value).lower())
        if name not in names:
            raise ValueError(f"has no {noun} {value!r}. {right_name(name, names)}")
        return name

    return lambda value: tuple(
        one(word) for entry in as_list(value) for word in WORD_SEPARATOR.split(str(entry).strip())
    )
