"""Column types. All are text, which keeps decimals exact and times aware in any database."""

import json
from datetime import UTC, date, datetime
from decimal import Decimal
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import peewee

from listings.items import Moment
from listings.store.packing import unpack

T = TypeVar("T")

if TYPE_CHECKING:
    Field = peewee.Field
else:

    class Field(peewee.Field, Generic[T]):
        """Peewee's is generic in its type stubs only."""


class AmountField(Field[T]):
    field_type = "TEXT"

    def db_value(self, value: Decimal | None) -> str | None:
        return None if value is None else f"{value.normalize():f}"

    def python_value(self, value: str | None) -> Decimal | None:
        return None if value is None else Decimal(value)


class TimeField(Field[T]):
    """In UTC and of one width, so that text order is time order."""

    field_type = "TEXT"

    def db_value(self, value: datetime | None) -> str | None:
        return None if value is None else value.astimezone(UTC).isoformat(timespec="microseconds")

    def python_value(self, value: str | None) -> datetime | None:
        return None if value is None else datetime.fromisoformat(value)


class MomentField(Field[T]):
    """A site's own time, with its offset, or a plain date."""

    field_type = "TEXT"

    def db_value(self, value: Moment | None) -> str | None:
        return None if value is None else value.isoformat()

    def python_value(self, value: str | None) -> Moment | None:
        return parse_moment(value)


class PackableField(Field[T]):
    """For text that `store.old_adverts` packs, and that queries can therefore not look into."""

    field_type = "TEXT"

    def python_value(self, value: str | bytes | None) -> Any:
        return unpack(value, self.model._meta.database) if isinstance(value, bytes) else value


class JsonField(PackableField[T]):
    def db_value(self, value: Any) -> str | None:
        return None if value is None else json.dumps(value, ensure_ascii=False, default=json_value)

    def python_value(self, value: str | bytes | None) -> Any:
        return None if value is None else json.loads(super().python_value(value))


def parse_moment(value: str | None) -> Moment | None:
    if value is None:
        return None
    return datetime.fromisoformat(value) if "T" in value else date.fromisoformat(value)


def json_value(value: object) -> object:
    """The JSON form of what `json` has none for. A float holds any 15 digits exactly."""
    if isinstance(value, Decimal):
        return int(value) if value == value.to_integral_value() else float(value)
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, frozenset):
        return sorted(value)
    raise TypeError(f"{type(value).__name__} has no JSON form")
