"""A cursor whose every failure is a store error, also one that comes while rows are fetched."""

import sqlite3
from collections.abc import Callable, Iterator
from typing import Any, NoReturn, Self

_ROWS_AT_ONCE = 256


class Cursor(sqlite3.Cursor):
    fail: Callable[[sqlite3.DatabaseError], NoReturn]

    def execute(self, sql: str, parameters: Any = (), /) -> Self:
        # A full disk ends the transaction by itself, and a second error would hide the first.
        if sql.startswith("ROLLBACK") and not self.connection.in_transaction:
            return self
        try:
            return super().execute(sql, parameters)
        except sqlite3.DatabaseError as error:
            self.fail(error)

    def fetchone(self) -> Any:
        try:
            return super().fetchone()
        except sqlite3.DatabaseError as error:
            self.fail(error)

    def fetchmany(self, size: int | None = 1) -> list[Any]:
        try:
            return super().fetchmany(size)
        except sqlite3.DatabaseError as error:
            self.fail(error)

    def fetchall(self) -> list[Any]:
        try:
            return super().fetchall()
        except sqlite3.DatabaseError as error:
            self.fail(error)

    def __iter__(self) -> Iterator[Any]:  # type: ignore[override]
        while rows := self.fetchmany(_ROWS_AT_ONCE):
            yield from rows
