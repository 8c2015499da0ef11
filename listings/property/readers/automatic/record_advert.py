"""What one JSON object says about an advert, going by the names of its keys."""

import html
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime
from decimal import Decimal
from functools import cached_property
from typing import Any

from listings.fields import Period
from listings.html.markup import one_line, plain_text
from listings.html.values.locales import Locale
from listings.html.values.moments import iso_moment
from listings.html.values.numbers import any_number, coordinate, machine_number, positive
from listings.html.values.prices import Price, currency_code, machine_price
from listings.html.values.sizes import from_square_feet, parse_area, parse_floor
from listings.items import Advert, Moment
from listings.property.readers.automatic.agency import agency_in_data
from listings.property.readers.automatic.document import Document
from listings.property.readers.automatic.images import distinct_photos
from listings.property.readers.automatic.record_fields import RecordField, record_fields, role_of
from listings.property.readers.automatic.words.prices import period_at, period_named

_SQUARE_FEET = re.compile(r"sq\W?f|ft2|square.?f|ftk", re.IGNORECASE)
_IMAGE_FILE = re.compile(r"\.(?:jpe?g|png|webp|avif|gif|svg|pdf)\b", re.IGNORECASE)
_LARGE = re.compile(r"large|full|original|main|big")
_PICTURE_SOURCE = re.compile(r"sources src ?set")
_NUMBER_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_MOST_UNMARKED_METRES = 400
_MOST_OF_A_ROLE = 6
_EPOCH_SECONDS = range(10**9, 4 * 10**9)


class Record:
    def __init__(self, data: dict[str, Any]) -> None:
        ranked: dict[str, list[tuple[int, RecordField]]] = defaultdict(list)
        self._data = data
        self._all = record_fields(data)
        for field in self._all:
            if role := role_of(field.path, field.name):
                ranked[role[0]].append((role[1], field))
        self._fields = {
            name: [field for _, field in sorted(entries, key=lambda e: (e[0], e[1].path != name))]
            for name, entries in ranked.items()
        }

    @property
    def ids(self) -> list[str]:
        return [
            str(f.value) for f in self._of("id") if f.depth <= 1 and isinstance(f.value, str | int)
        ]

    @property
    def links(self) -> list[str]:
        values = [f.value for f in self._of("url") if f.depth <= 2]
        if not values:
            # Whatever its key, a path that holds the advert's id is its address.
            paths = (
                f.value for f in self._all if not f.depth and str(f.value).startswith(("/", "http"))
            )
            values = [
                path for path in paths if any(len(i) > 3 and i in str(path) for i in self.ids)
            ]
        return [v for v in values if isinstance(v, str) and not _IMAGE_FILE.search(v)]

    @property
    def substance(self) -> int:
        """How many kinds of value it has that an advert has. A filter option has a price too."""
        kinds = ("price", "title", "area", "rooms", "bedrooms", "address", "street", "town")
        return sum(kind in self._fields for kind in kinds)

    @property
    def is_advert(self) -> bool:
        has_size = any(kind in self._fields for kind in ("area", "rooms", "bedrooms"))
        return ("price" in self._fields and self.substance >= 2) or (
            has_size and self.substance >= 3
        )

    def details(self, document: Document, url: str) -> Advert:
        """What no ranker decides."""
        descriptions = filter(None, (plain_text(f.value) for f in self._of("description")))
        floors = (parse_floor(field.value) for field in self._of("floor"))
        return Advert(
            url=url,
            floor_number=next((floor for floor in floors if floor is not None), None),
            description=max(descriptions, key=len, default=None),
            district=self._text("district"),
            postcode=self._text("postcode", letters=False),
            latitude=coordinate(self._first("latitude"), 90),
            longitude=coordinate(self._first("longitude"), 180),
            image_urls=distinct_photos(document, self._images()),
            published_at=_moment(self._first("published")),
            modified_at=_moment(self._first("modified")),
            promoted=self.is_promoted,
            attributes=agency_in_data(self._data),
        )

    @property
    def is_promoted(self) -> bool:
        return any(field.value is True for field in self._of("promoted"))

    def texts(self, role: str) -> list[str]:
        """Best first."""
        values = (field.value for field in self._of(role)[:_MOST_OF_A_ROLE])
        worded = (v for v in values if isinstance(v, str) and any(map(str.isalpha, v)))
        return [text for value in worded if (text := one_line(html.unescape(value)))]

    @cached_property
    def numbers(self) -> dict[str, Decimal]:
        """Under each key, whatever it means."""
        found = ((field.path, machine_number(field.value)) for field in reversed(self._all))
        return {path: number for path, number in found if number is not None}

    def number(self, path: str, factor: int) -> Decimal | None:
        number = self.numbers.get(path)
        return number and number / factor

    def _of(self, role: str) -> list[RecordField]:
        return self._fields.get(role, [])

    def _first(self, role: str) -> object:
        return next((field.value for field in self._of(role)), None)

    def _text(self, role: str, *, letters: bool = True) -> str | None:
        texts = (str(f.value) for f in self._of(role) if not isinstance(f.value, bool))
        text = next((t for t in texts if not letters or any(map(str.isalpha, t))), None)
        return one_line(html.unescape(text)) if text else None

    def _images(self) -> list[str]:
        """Each photo comes in several sizes, under a key for each."""
        by_size: dict[str, list[str]] = defaultdict(list)
        for field in self._of("image"):
            if isinstance(field.value, str) and field.value.startswith(("http", "/")):
                by_size[field.path].append(field.value)
        # The sources of a <picture> are one photo, however many they are.
        keys = [key for key in by_size if not _PICTURE_SOURCE.search(key)] or list(by_size)
        best = max(keys, key=lambda key: (len(by_size[key]), bool(_LARGE.search(key))), default="")
        return by_size[best]

    def counts(self, role: str) -> Iterator[tuple[float, str]]:
        for field in self._of(role)[:_MOST_OF_A_ROLE]:
            number = any_number(_spelled(field.value))
            if number is not None and 0 <= number < 100:
                yield float(number), field.path

    def currency(self, locale: Locale) -> str | None:
        codes = (currency_code(field.value, locale) for field in self._of("currency"))
        return next(filter(None, codes), None)

    def period(self, locale: Locale) -> Period | None:
        found = (period_named(text) or period_at(text, locale) for text in self.texts("period"))
        return next(filter(None, found), None)

    def prices(self, locale: Locale) -> Iterator[tuple[Price, RecordField]]:
        for field in self._of("on request"):
            if field.value is True:
                yield Price(on_request=True), field
                return
        currency = self.currency(locale)
        for field in self._of("price")[:_MOST_OF_A_ROLE]:
            named = "EUR" if re.search(r"\beur(?:os?)?\b", field.path) else None
            price = machine_price(field.value, named or currency, locale)
            if price.amount and re.search(r"\b(?:cents?|pence|minor)\b", field.path):
                price = replace(price, amount=price.amount / 100)
            # Unlike a displayed 0, a number may be the unused one of "price" and "rent".
            if price.amount or (price.on_request and machine_number(field.value) is None):
                yield price, field

    def areas(self, locale: Locale) -> Iterator[tuple[float, str]]:
        unit = self._text("area unit") or ""
        currencies = (price.currency for price, _ in self.prices(locale))
        may_be_feet = locale.measures_in_feet(next(filter(None, currencies), locale.currency))
        for field in self._of("area")[:_MOST_OF_A_ROLE]:
            number = machine_number(field.value)
            is_metric = re.search(r"\b(?:sqm|m|met(?:er|re)s)\b", field.path)
            is_large = may_be_feet and not unit and (number or 0) > _MOST_UNMARKED_METRES
            in_feet = not is_metric and (is_large or _SQUARE_FEET.search(f"{field.path} {unit}"))
            shown = parse_area(field.value) if isinstance(field.value, str) else None
            if area := shown or (from_square_feet(number) if in_feet else positive(number)):
                yield area, field.path

    def address(self) -> str | None:
        street, town = self._text("street"), self._text("town")
        place = " ".join(filter(None, (town and self._text("postcode", letters=False), town)))
        return self._text("address") or ", ".join(filter(None, (street, place))) or None


def _spelled(value: object) -> object:
    """An enumeration may count in words, as "FOUR"."""
    word = value.lower() if isinstance(value, str) else ""
    return _NUMBER_WORDS.index(word) + 1 if word in _NUMBER_WORDS else value


def _moment(value: object) -> Moment | None:
    number = machine_number(value)
    if number is None:
        return iso_moment(value)
    seconds = next((s for s in (int(number), int(number) // 1000) if s in _EPOCH_SECONDS), None)
    return datetime.fromtimestamp(seconds, UTC) if seconds else None
