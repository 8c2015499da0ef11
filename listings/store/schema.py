"""Whether a database has had every migration, and running those that it has not."""

import pkgutil
from importlib import import_module
from types import ModuleType
from typing import Any

from listings.errors import UserError
from listings.store import migrations
from listings.store.drivers import without_psycopg

HISTORY_TABLE = "schema_migration"


def is_current(database: Any, description: str) -> bool:
    """It loads no migration, since every command starts with it."""
    applied = set()
    if database.table_exists(HISTORY_TABLE):
        applied = {name for (name,) in database.execute_sql(f"SELECT name FROM {HISTORY_TABLE}")}
    known = set(_names())
    if applied - known:
        raise UserError(f"A newer version of listings wrote {description}. Upgrade to open it.")
    return applied == known


def migrate(database: Any) -> None:
    with without_psycopg():
        from playhouse.migrations import Migration, Runner

    # Peewee looks for files in a folder, and a zipped egg has none.
    class Imported(Migration):  # type: ignore[misc]
        def load(self) -> ModuleType:
            return import_module(self.path)

    class PackageRunner(Runner):  # type: ignore[misc]
        def migrations(self) -> list[Imported]:
            return [Imported(int(n[:4]), n, f"{migrations.__name__}.{n}", None) for n in _names()]

    PackageRunner(database, table_name=HISTORY_TABLE).up()


def _names() -> list[str]:
    return sorted(module.name for module in pkgutil.iter_modules(migrations.__path__))
