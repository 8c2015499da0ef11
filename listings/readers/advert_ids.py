"""An advert's id, taken from its address, so that a new slug does not make a new listing."""

import re
from urllib.parse import parse_qsl, urlsplit

_ID_PARAMETER = re.compile(r"(ad|advert|listing|object|offer|property|expose)?[_-]?id", re.I)
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
# Long enough to be no postcode, year or area.
_LONG_ID = re.compile(r"(?=[a-f]*\d)[0-9a-f]{16,}|(?:id)?\d{6,}", re.IGNORECASE)


def id_in_url(url: str) -> str | None:
    """None where unsure: an id that two adverts share would merge them."""
    parts = urlsplit(url)
    for name, value in parse_qsl(parts.query):
        if _ID_PARAMETER.fullmatch(name):
            return value
    path = re.sub(r"\.\w{3,5}$", "", parts.path).rstrip("/")
    if uuid := _UUID.search(path):
        return uuid[0]
    words = [word for word in re.split(r"[\W_]+", path) if _LONG_ID.fullmatch(word)]
    last_segment = path.rpartition("/")[2]
    if last_segment.isdecimal() and words in ([], [last_segment]):
        return last_segment
    # A round number in a slug is a price.
    is_certain = len(words) == 1 and not (len(words[0]) <= 7 and words[0].endswith("000"))
    return words[0] if is_certain else None
