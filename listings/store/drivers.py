"""Keeping PostgreSQL's driver out of the processes that do not use it."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def without_psycopg() -> Iterator[None]:
    """Peewee imports it wherever it is installed, which takes longer than Peewee itself does."""
    if "psycopg" in sys.modules:
        yield
        return
    sys.modules["psycopg"] = None  # type: ignore[assignment]
    try:
        yield
    finally:
        del sys.modules["psycopg"]
