"""A script that follows `export changes --after` misses nothing after a restore, or is told."""

import gzip
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from tests.store.schemas import fixtures
from tests.support import postgres

pytestmark = pytest.mark.sqlite_only

RELEASED = "0009_held_alerts"


def changes(project, after=0):
    """In a process of its own, since `project.export` keeps the database in use."""
    return project.listings("export", "changes", "--after", after).json


def crawl_more(project, site):
    """The ids of all changes, of which at least one is new."""
    site.market.add()
    assert project.scrapy("crawl", "discovery").code == 0
    return [change["id"] for change in changes(project)]


def assert_follower_misses_nothing(project, site, last_seen):
    restored = changes(project)
    assert changes(project, last_seen) == []
    ids = crawl_more(project, site)
    followed = [change["id"] for change in changes(project, last_seen)]
    assert followed == ids[len(restored) :] == list(range(followed[0], ids[-1] + 1))
    assert ids[-1] < 2**53
    return ids[-1]


def over_damage(project, backup, path):
    path.write_bytes(b"rubble")
    assert project.listings("restore", backup).code == 0


def on_a_new_machine(project, backup, path):
    shutil.rmtree(path.parent)
    assert project.listings("restore", backup).code == 0


def by_hand_into_the_same_file(project, backup, path):
    for log in path.parent.glob("listings.db-*"):
        log.unlink()
    saved = backup.read_bytes()
    path.write_bytes(gzip.decompress(saved) if backup.suffix == ".gz" else saved)


@pytest.mark.parametrize("put_back", [over_damage, on_a_new_machine, by_hand_into_the_same_file])
def test_no_id_is_given_twice_however_often_a_backup_is_restored(project, portal, put_back):
    site = portal(size=1)
    crawl_more(project, site)
    backup = project.folder / project.listings("backup", "backup.db").out.strip()
    assert crawl_more(project, site) == [1, 2, 3]

    last_seen = 3
    for _ in range(2):
        put_back(project, backup, project.folder / "data" / "listings.db")
        last_seen = assert_follower_misses_nothing(project, site, last_seen)


def test_a_copy_that_another_program_made_gives_no_id_twice(project, portal, location):
    site, copy = portal(size=1), project.folder / "copy.db"
    crawl_more(project, site)
    with closing(sqlite3.connect(location)) as original, closing(sqlite3.connect(copy)) as target:
        original.backup(target)
    last_seen = crawl_more(project, site)[-1]

    location.parent.rename(project.folder / "old")
    location.parent.mkdir()
    copy.rename(location)

    assert_follower_misses_nothing(project, site, last_seen)


def test_an_upgrade_counts_on_and_a_backup_from_before_it_does_not(project, portal, location):
    site = portal(size=1)
    fixtures.load(RELEASED, location)
    backup = Path(project.listings("backup").out.strip())
    ids = crawl_more(project, site)
    assert ids == list(range(1, len(ids) + 1))

    by_hand_into_the_same_file(project, backup, location)

    assert_follower_misses_nothing(project, site, ids[-1])


@pytest.mark.parametrize("predates_the_numbering", [False, True])
def test_pg_restore_gives_no_id_twice(
    project, portal, postgres_server, postgres_url, predates_the_numbering
):
    site, dump = portal(size=1), project.folder / "backup.dump"
    project.use_database(postgres_url)
    project.environment = {"PATH": str(postgres.programs_folder())}
    crawl_more(project, site)
    if predates_the_numbering:
        project.sql("drop table change_numbering")
        project.sql("delete from schema_migration where name = '0011_change_ids'")
    assert project.listings("backup", dump).code == 0
    assert crawl_more(project, site) == [1, 2, 3]

    project.use_database(postgres_server.create())
    options = ("--single-transaction", "--no-owner", f"--dbname={project.database_url}")
    subprocess.run([postgres.programs_folder() / "pg_restore", *options, dump], check=True)

    assert_follower_misses_nothing(project, site, 3)


def test_a_restored_database_that_moves_to_postgres_gives_no_id_twice(
    project, portal, postgres_url
):
    site = portal(size=1)
    crawl_more(project, site)
    project.listings("backup", "backup.db")
    last_seen = crawl_more(project, site)[-1]
    project.listings("restore", "backup.db")

    assert project.listings("copy-database", postgres_url).code == 0

    project.use_database(postgres_url)
    assert_follower_misses_nothing(project, site, last_seen)


def test_an_id_that_the_database_never_gave_is_an_error(project, portal):
    site = portal(size=1)
    before_any_crawl = project.listings("export", "changes", "--after", 3)
    assert crawl_more(project, site) == [1, 2]

    for result in (before_any_crawl, project.listings("export", "changes", "--after", 3)):
        assert (result.code, result.out, "no change 3" in result.err) == (2, "", True)
    assert changes(project, 2) == []


def test_a_role_without_privileges_can_number_changes(project, portal, postgres_url):
    site = portal(size=1)
    postgres.query(postgres_url, "create role plain; grant create on schema public to plain")
    project.use_database(f"{postgres_url}?options=-crole%3Dplain")

    assert crawl_more(project, site) == [1, 2]
    assert project.sql("select current_user") == [("plain",)]
