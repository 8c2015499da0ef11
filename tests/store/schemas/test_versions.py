"""A database of each schema version opens whole, and a migration is all or nothing."""

import json
import signal
from importlib import import_module

import pytest
from click.testing import CliRunner
from playhouse.schema_diff import diff_models

from listings.cli import main
from listings.errors import UserError
from listings.store import change_ids, models, schema
from listings.store.database import open_database
from listings.web.queries.listings import Criteria, Selection
from tests.e2e.faults.sabotage import sabotaged
from tests.store.schemas import fixtures

OLD = "0002_events"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "data" / "listings.db"


def backups(path):
    return sorted(path.parent.glob("backups/*.db"))


def last_migration():
    return import_module(f"listings.store.migrations.{schema.names()[-1]}")


def test_the_current_schema_has_a_fixture():
    assert schema.names()[-1] == fixtures.VERSIONS[-1], "Run `python -m tests.store.schemas.make`."


@pytest.mark.parametrize("version", fixtures.VERSIONS)
def test_a_database_of_each_version_opens_whole(version, path):
    before = fixtures.contents(fixtures.load(version, path))
    expected = fixtures.exported(version)
    kinds = {change["kind"] for change in expected["changes"]}
    assert kinds >= {"new", "price_drop", "price_rise", "edited", "removed"}
    assert expected.get("events") or version == "0001_listings"

    for what, records in expected.items():
        result = CliRunner().invoke(main, ["export", what, f"-sLISTINGS_DATA_DIR={path.parent}"])
        now = {record["id"]: record for record in json.loads(result.stdout)}
        assert len(now) == len(records)
        assert [{name: now[r["id"]][name] for name in r} for r in records] == records

    after = fixtures.contents(path)
    # Its broken sources have become troubles.
    kept = before.keys() - {"source_health"}
    # The word index is built anew, and its own tables with it.
    kept -= {table for table in before if table.startswith("listing_words_")}
    assert [table for table in kept if len(after[table][1]) < len(before[table][1])] == []
    database = models.database.obj
    assert not diff_models(database, models.Table.__subclasses__())
    assert database.execute_sql("pragma foreign_key_check").fetchall() == []
    assert database.execute_sql("pragma foreign_keys").fetchall() == [(1,)]
    assert Selection(Criteria(q="erneu")).ids("newest", 0, 9) == [3]
    is_old = version != schema.names()[-1]
    if change_ids.TABLE in before:
        # That marks a backup as a copy.
        before[change_ids.TABLE][1].clear()
    assert [fixtures.contents(backup) for backup in backups(path)] == [before] * is_old


def test_a_new_database_needs_no_backup(path):
    open_database(path)

    assert not (path.parent / "backups").exists()


def test_a_failing_migration_undoes_those_before_it_and_piles_up_no_backups(path, monkeypatch):
    before = fixtures.load(OLD, path).read_bytes()
    monkeypatch.setattr(last_migration(), "up", lambda _, db: db.execute_sql("drop table absent"))

    for _ in range(2):
        with pytest.raises(UserError, match="left as it was: no such table: absent"):
            open_database(path)

    assert path.read_bytes() == before
    assert len(backups(path)) == 1


def test_a_killed_migration_leaves_the_old_version_and_the_next_command_finishes_it(project, path):
    before = fixtures.contents(fixtures.load(OLD, path))

    with sabotaged(project, kill_at=[f'INSERT INTO "{schema.HISTORY_TABLE}"', 3]):
        assert project.listings("export", "runs").code == -signal.SIGKILL

    assert fixtures.contents(path) == before
    result = project.listings("export", "runs")
    assert len(result.json) == len(fixtures.exported(OLD)["runs"])
    (backup,) = backups(path)
    assert str(backup) in result.err


def test_a_full_disk_during_the_backup_stops_the_migration(project, path):
    before = fixtures.load(OLD, path).read_bytes()

    with sabotaged(project, disk_bytes=len(before) // 2):
        result = project.listings("export", "runs")

    # What is stored can still be rescued.
    assert len(result.json) == len(fixtures.exported(OLD)["runs"])
    assert "No backup was written" in result.err
    assert "full" in result.err
    assert path.read_bytes() == before
    assert list(path.parent.glob("backups/*")) == []


def test_a_full_disk_during_the_migration_leaves_the_old_version(project, path):
    fixtures.load("0001_listings", path)
    before = fixtures.contents(path)

    with sabotaged(project, disk_bytes=path.stat().st_size):
        result = project.listings("export", "runs")

    assert result.code == 2
    assert "left as it was: disk I/O error (the disk may be full)" in result.err
    assert fixtures.contents(path) == before
