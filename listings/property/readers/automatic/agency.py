"""The name of the agency that offers an advert, as an attribute."""

import re
from collections.abc import Iterable
from typing import Any

from listings.property.readers.automatic.hints import hints, words_of
from listings.property.readers.automatic.statements import Statement

_AGENCY = r"(?:agency|brokerage|broker|realtor|makler|company|organi[sz]ation)"
# An `agent` in a page's data is mostly a person, and a `branch name` a town.
_KEY = re.compile(
    rf"(?:\w+ )?(?:{_AGENCY}(?: info| details)? name|branch display name)|agency|brokerage"
)
_HINT = re.compile(rf"\b{_AGENCY} name\b|^(?:agency|agent|makler)$")
_LABELS = frozenset({"agency", "agent", "estate agent", "marketed by", "makler", "agence"})
_LENGTHS = range(3, 80)


def agency_in_data(record: dict[str, Any]) -> dict[str, str]:
    values = list(record.items())
    for outer, holder in record.items():
        if isinstance(holder, dict):
            values += [(f"{outer} {key}", value) for key, value in holder.items()]
    return _first(v for key, v in values if isinstance(v, str) and _KEY.fullmatch(words_of(key)))


def agency_in_markup(statements: Iterable[Statement]) -> dict[str, str]:
    return _first(
        statement.line.text
        for statement in statements
        if statement.label.lower() in _LABELS or _HINT.search(hints(statement.line.owner))
    )


def _first(texts: Iterable[str]) -> dict[str, str]:
    names = (" ".join(text.split()) for text in texts if any(map(str.isalpha, text)))
    return next(({"agency": name} for name in names if len(name) in _LENGTHS), {})
