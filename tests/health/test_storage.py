"""A database that vanishes, or whose disk is full or read-only."""

import gzip
import shutil
import sqlite3
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.e2e.faults.sabotage import sabotaged
from tests.store.schemas import fixtures

pytestmark = pytest.mark.sqlite_only


@pytest.fixture
def data(project):
    return project.folder / "data"


@contextmanager
def read_only(project, *paths):
    modes = {path: path.stat().st_mode for path in paths}
    for path, mode in modes.items():
        path.chmod(mode & ~0o222)
    with sabotaged(project, obeys_modes=True):
        yield
    for path, mode in modes.items():
        path.chmod(mode)


def test_a_vanished_database_is_told_and_not_replaced_without_the_users_word(
    project, hook, portal, data
):
    portal(size=2)
    project.crawl("discovery")
    shutil.rmtree(data)

    for command in (("run", "--due"), ("run",), ("backup",), ("status",)):
        result = project.listings(*command)
        assert (result.code, "listings init --afresh" in result.err) == (2, True), result.err
    assert (data.exists(), hook.headings()) == (False, ["Broken"])

    assert project.listings("init", "--afresh").code == 0
    assert project.crawl("discovery")["new_listings"] == 2


def test_a_full_disk_is_told_once_and_its_end_after_that(project, hook, site):
    project.advance(hours=1)
    # Small enough for no page of the database, and large enough for the command's output.
    with sabotaged(project, disk_bytes=3000):
        for _ in range(2):
            assert project.listings("run", "--due").code != 0
        shown = project.listings("status")
    assert (shown.code, "6 active listings" in shown.out) == (1, True), shown.err

    project.crawl("discovery")

    titles = [message.partition("\n")[0] for message in hook.take()]
    assert titles == ["Broken: the database", "Recovered: the database"]
    assert project.listings("status").code == 0


@pytest.mark.parametrize("left", [(), ("wal",)], ids=["closed", "with a log but no index"])
def test_a_read_only_folder_can_be_rescued(project, site, data, left):
    writer = sqlite3.connect(data / "listings.db", isolation_level=None)
    writer.execute("update listing set title = 'latest'")
    logs = {end: (data / f"listings.db-{end}").read_bytes() for end in left}
    before = (data / "listings.db").read_bytes()
    writer.close()
    for end, content in logs.items():
        (data / "listings.db").write_bytes(before)
        (data / f"listings.db-{end}").write_bytes(content)

    with read_only(project, data, *data.rglob("*")):
        titles = {listing["title"] for listing in project.export("listings")}
        assert project.listings("status").code == 0
        backup = Path(project.listings("backup").out.strip())

    assert titles == {"latest"}
    assert b"latest" in gzip.decompress(backup.read_bytes())


def test_an_earlier_versions_database_is_read_without_being_migrated(project, data):
    project.watch()
    fixtures.load("0009_held_alerts", data / "listings.db")

    with read_only(project, data, data / "listings.db"):
        exported = project.export("listings")

    assert len(exported) == len(fixtures.exported("0009_held_alerts")["listings"])


def test_a_read_only_file_is_named_and_its_index_is_mended_with_it(project, site, data):
    with read_only(project, data / "listings.db"):
        refused = project.listings("run")
    assert (refused.code, f"Cannot write to {data / 'listings.db'}" in refused.err) == (2, True)
    # As any other reader leaves it meanwhile.
    (data / "listings.db-shm").touch(0o400)

    with sabotaged(project, obeys_modes=True):
        project.crawl("discovery")


def test_backups_of_one_moment_all_get_a_name_and_a_cut_one_is_refused(project, site, data):
    started = []
    for _ in range(3):
        started.append(project.start("listings", "backup"))
        project.advance(minutes=-1)
    results = [command.wait() for command in started]
    assert [result.err for result in results] == [""] * 3
    backups = {Path(result.out.strip()) for result in results}

    assert sorted(backups) == sorted(data.glob("backups/*.db.gz"))
    assert len(backups) == 3
    cut = backups.pop()
    assert cut.stat().st_size * 5 < (data / "listings.db").stat().st_size
    cut.write_bytes(cut.read_bytes()[:-9])
    assert f"{cut} is damaged" in project.listings("restore", cut).err
