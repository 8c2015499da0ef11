"""Scraped values in the form in which both databases take them, and give them back unchanged."""

import math
import re
from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace
from hashlib import sha256
from typing import Any, TypeVar

from listings.items import Advert

T = TypeVar("T")

# PostgreSQL refuses NUL, and half of a surrogate pair has no UTF-8.
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
# In characters of up to 4 bytes. PostgreSQL's index entries end at 2,704 bytes.
_LONGEST_ID = 500


def storable_scalar(value: Any) -> Any:
    """A number that no column can hold counts as unknown. A sound value is returned itself."""
    if isinstance(value, str):
        is_sound = "\0" not in value if value.isascii() else not _UNSTORABLE.search(value)
        return value if is_sound else _UNSTORABLE.sub("\ufffd", value)
    if isinstance(value, int):
        return value if -(2**63) <= value < 2**63 else None
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value


def storable(value: T) -> T:
    """Apply it before comparing with what is stored, or the difference would count as an edit."""
    result: T = _storable(value)
    return result


def _storable(value: Any) -> Any:
    if value is None or isinstance(value, str | int | float):
        return storable_scalar(value)
    if isinstance(value, list | tuple):
        items = [_storable(item) for item in value]
        is_sound = all(new is old for new, old in zip(items, value, strict=True))
        return value if is_sound else type(value)(items)
    if isinstance(value, Mapping):
        pairs = list(value.items())
        return value if (sound := _storable(pairs)) is pairs else dict(sound)
    if is_dataclass(value) and not isinstance(value, type):
        given = {field.name: getattr(value, field.name) for field in fields(value)}
        changed = {name: new for name, old in given.items() if (new := _storable(old)) is not old}
        value = replace(value, **changed) if changed else value
    return _with_short_id(value) if isinstance(value, Advert) else value


def _with_short_id(advert: Advert) -> Advert:
    if advert.external_id is None or len(advert.external_id) <= _LONGEST_ID:
        return advert
    return replace(advert, external_id=sha256(advert.external_id.encode()).hexdigest())
