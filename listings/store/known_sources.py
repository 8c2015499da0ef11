"""The sources as sources.yaml last had them."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from listings.config.sources import Source
from listings.store import statements
from listings.store.models import FormerId, KnownSource, Run


class Known(NamedTuple):
    identity: str
    file: str | None
    is_watched: bool


def by_id() -> dict[str, Known]:
    rows = statements.run("SELECT source, identity, file, is_watched FROM known_source").fetchall()
    return {source: Known(identity, file, bool(flag)) for source, identity, file, flag in rows}


def save(changed: Sequence[tuple[str, Known]]) -> None:
    rows = [{"source": source, **known._asdict()} for source, known in changed]
    statements.insert(KnownSource, rows, unique=("source",))


def is_watched(source: Source) -> bool:
    """False once it was renamed, paused, removed or given another address."""
    query = "SELECT 1 FROM known_source WHERE source = ? AND identity = ? AND is_watched"
    return bool(statements.run(query, source.id, source.identity).fetchall())


def unwatched() -> Any:
    """A query for their ids. A spider with the add-on is never among them."""
    return KnownSource.select(KnownSource.source).where(~KnownSource.is_watched)


def has_history(source: str) -> bool:
    return bool(Run.select().where(Run.source == source).exists())


def save_former_ids(new_by_old: Mapping[str, str]) -> None:
    rows = [{"name": old, "source": new} for old, new in new_by_old.items()]
    statements.insert(FormerId, rows, unique=("name",))


def by_former_id() -> dict[str, str]:
    """Without those that another source has taken since."""
    query = "SELECT name, source FROM former_id WHERE name NOT IN (SELECT source FROM known_source)"
    return dict(statements.run(query).fetchall())
