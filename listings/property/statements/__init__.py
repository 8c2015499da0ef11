"""What an advert's words state: its features, its caveats, and when it is free."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import date
from typing import Any

from listings.fields import ADVERT
from listings.items import Advert
from listings.property.statements.availability import availability_in, day_in
from listings.property.statements.claims import Claims, claims_in, seeks_a_home
from listings.property.statements.terms import Term, terms_in

# Raise it whenever the same words would now be read differently.
VERSION = 2

LISTS = ("features", "caveats")

_INNER_CAPITAL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_NO_ANSWER = frozenset({"", "-", "–", "—", "?"})
# Longer values are running text.
_LONGEST_ITEM = 60


def with_statements(advert: Advert) -> Advert:
    """Fills what its reader left open. Its facts outweigh its title, and that its description."""
    title, text = terms_in(advert.title or ""), terms_in(advert.description or "")
    facts = list(_facts(advert.attributes))
    claims = claims_in(text) | claims_in(title, is_heading=True)
    for fact in facts:
        claims |= _claims_of_item(fact)
    if seeks_a_home(title):
        claims["wanted"] = True
    values: dict[str, Any] = {n: getattr(advert, n) or _affirmed(n, claims) for n in LISTS}
    values["denied"] = advert.denied or tuple(sorted(n for n, said in claims.items() if not said))
    if not (advert.available_from or advert.available_as_stated):
        is_american = advert.currency == "USD"
        days = (
            availability_in(terms, is_title=terms is title, month_first=is_american)
            for terms in (*facts, title, text)
        )
        values |= _as_values(next(filter(None, days), None))
    return replace(advert, **values)


def listed_in(name: str, items: Iterable[str]) -> tuple[str, ...]:
    """The `features` or the `caveats` among a list's items, in our words or a site's."""
    claims: Claims = {}
    for item in items:
        own_word = "_".join(item.lower().split())
        is_own = own_word in ADVERT[name].choices
        claims |= {own_word: True} if is_own else _claims_of_item(terms_in(item))
    return _affirmed(name, claims)


def availability_of(text: str, currency: str | None) -> dict[str, Any]:
    """An advert's values, for a text that is known to say when it is free."""
    terms, is_american = terms_in(text), currency == "USD"
    day = day_in(terms, month_first=is_american)
    return _as_values(day or availability_in(terms, is_title=True, month_first=is_american))


def period_in(text: str) -> str | None:
    """For a text that is known to say what a rent is paid for."""
    return next((t.meanings["periods"] for t in terms_in(text) if "periods" in t.meanings), None)


def _as_values(day: date | str | None) -> dict[str, Any]:
    is_date = isinstance(day, date)
    return {
        "available_from": day if is_date else None,
        "available_as_stated": None if is_date else day,
    }


def _affirmed(name: str, claims: Claims) -> tuple[str, ...]:
    return tuple(word for word in ADVERT[name].choices if claims.get(word))


def _claims_of_item(terms: list[Term]) -> Claims:
    if len(terms) == 1 and (name := terms[0].meanings.get("with_yes")):
        # In a list of what there is, "Pets" says enough.
        return {name: True}
    return claims_in(terms, is_heading=sum(len(term.text) for term in terms) <= _LONGEST_ITEM)


def _facts(attributes: Mapping[str, Any]) -> Iterator[list[Term]]:
    for label, value in attributes.items():
        label = _INNER_CAPITAL.sub(" ", label).rstrip(": ")
        for item in value if isinstance(value, list | tuple) else [value]:
            if isinstance(item, bool):
                item = "yes" if item else "no"
            if isinstance(item, str | int | float) and str(item).strip() not in _NO_ANSWER:
                yield terms_in(str(item) if label == "features" else f"{label}: {item}")
