"""Fetching very many ids at once. Another database than SQLite needs its own version."""

from typing import Any

from pydantic_core import from_json

from listings.store.models import database


def id_list(query: Any) -> list[int]:
    """The one column of a query, in its order. As one value it comes several times faster."""
    return from_sql(*query.sql())


def from_sql(sql: str, parameters: list[Any]) -> list[int]:
    gather = f"WITH found (id) AS ({sql}) SELECT json_group_array(id) FROM found"
    ids: list[int] = from_json(database.execute_sql(gather, parameters).fetchone()[0])
    return ids
