"""A source's rows in every table. Tables are found by their columns, so a new one is covered.

A column that holds the id of a source, or of one of its slices, must have one of `SOURCE_COLUMNS`.
Any other place that holds one is named in this file.
"""

from collections.abc import Collection, Iterator

from listings.store import statements
from listings.store.models import database

SOURCE_COLUMNS = ("source", "owner", "parent")

# A slice is its source, a line break and a number.
_IS_OWN = '("{0}" = ? OR "{0}" BETWEEN ? AND ?)'
# As `pages.results_key` makes them.
_RENAME_PAGE_KEYS = f"""
    UPDATE page_state
    SET key = substr(key, 1, length(key) - length(source)) || ? || substr(source, ?)
    WHERE {_IS_OWN.format("source")}
"""
# What is remembered of one source among the facts about its site.
_SITE_FACTS = ("redesigns of {}",)


def rename(old: str, new: str) -> None:
    """In a transaction. `new` has no history."""
    delete(new)
    values = (new, len(old) + 1, *_own(old))
    statements.run(_RENAME_PAGE_KEYS, *values)
    for table, column in columns_named(SOURCE_COLUMNS):
        setting = f'"{column}" = ? || substr("{column}", ?)'
        statements.run(f'UPDATE "{table}" SET {setting} WHERE {_IS_OWN.format(column)}', *values)
    for key in _SITE_FACTS:
        query = "UPDATE site_state SET reader = ? WHERE reader = ?"
        statements.run(query, key.format(new), key.format(old))


def delete(source: str) -> None:
    """In a transaction, once nothing else refers to these rows."""
    # Runs last, since the others may refer to them.
    for table, column in sorted(columns_named(["source"]), key=lambda found: found[0] == "run"):
        statements.run(f'DELETE FROM "{table}" WHERE {_IS_OWN.format(column)}', *_own(source))
    for key in _SITE_FACTS:
        statements.run("DELETE FROM site_state WHERE reader = ?", key.format(source))


def columns_named(names: Collection[str]) -> Iterator[tuple[str, str]]:
    """Each with its table."""
    for table in database.get_tables():
        yield from ((table, c.name) for c in database.get_columns(table) if c.name in names)


def _own(source: str) -> tuple[str, str, str]:
    return source, f"{source}\n0", f"{source}\n:"
