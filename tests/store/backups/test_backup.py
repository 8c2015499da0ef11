"""`listings backup` and `listings restore`."""

import os
import shutil
import signal
import sqlite3
import subprocess
import threading
from contextlib import closing
from itertools import count
from pathlib import Path

import pytest

from listings.errors import UserError
from listings.store import schema
from listings.store.database import open_database, postgres_at
from listings.store.sqlite.backup import back_up
from listings.store.sqlite.restoring import restore
from tests.e2e.faults.sabotage import sabotaged
from tests.store.schemas import fixtures
from tests.support import postgres
from tests.support.gates import held_at_page

pytestmark = pytest.mark.sqlite_only


@pytest.fixture
def path(tmp_path):
    return fixtures.load(fixtures.VERSIONS[-1], tmp_path / "data" / "listings.db")


def test_a_backup_from_the_middle_of_a_crawl_is_restored_and_crawled_on(project, portal):
    site = portal()
    with held_at_page(project, site, 2, "scrapy", "crawl", "discovery") as crawl:
        backup = Path(project.listings("backup").out.strip())
        refused = project.listings("restore", backup)
    assert crawl.wait().code == 0
    assert backup.parent == project.folder / "data" / "backups"
    assert (refused.code, "is in use" in refused.err) == (2, True)
    with sabotaged(project, kill_at=["COMMIT", 3]):
        assert project.scrapy("crawl", "sweep").code == -signal.SIGKILL
    assert (project.folder / "data" / "listings.db-wal").stat().st_size

    assert project.listings("restore", backup).code == 0

    assert project.sql("select count(*) from listing") == [(3,)]
    (kept,) = backup.parent.glob("*replaced*.db")
    replaced = fixtures.contents(kept)
    assert (len(replaced["listing"][1]), len(replaced["run"][1])) == (6, 2)
    assert project.scrapy("crawl", "discovery").code == 0
    assert project.sql("select count(*), sum(baseline) from change") == [(6, 6)]


def test_backups_beside_a_busy_writer_each_hold_whole_transactions(path, tmp_path):
    done, has_written, numbers = threading.Event(), threading.Event(), count()

    def write():
        with closing(sqlite3.connect(path, timeout=0)) as writer:
            writer.execute("pragma synchronous = off")
            while not done.is_set():
                with writer:
                    writer.execute("update listing set change_count = ?", [next(numbers)])
                    writer.execute("update run set requests = (select change_count from listing)")
                has_written.set()

    thread = threading.Thread(target=write)
    thread.start()
    states = set()
    try:
        for number in range(4):
            has_written.clear()
            assert has_written.wait(60)
            back_up(path, tmp_path / f"{number}.db")
            with closing(sqlite3.connect(tmp_path / f"{number}.db")) as copy:
                states.update(copy.execute("select change_count, requests from listing, run"))
    finally:
        done.set()
        thread.join()

    assert len(states) > 1
    assert all(listing == run for listing, run in states)


def test_a_backup_replaces_nothing_and_migrates_nothing(project, tmp_path):
    path = fixtures.load("0001_listings", tmp_path / "data" / "listings.db")
    before = path.read_bytes()

    assert project.listings("backup", "what? #1.db").code == 0
    for taken in (path, tmp_path / "what? #1.db"):
        with pytest.raises(UserError, match="exists already"):
            back_up(path, taken)

    assert path.read_bytes() == before
    assert fixtures.contents(tmp_path / "what? #1.db") == fixtures.contents(path)


def test_a_backup_that_is_cut_short_gets_no_name_and_a_later_one_clears_up(project, path, tmp_path):
    for dies, code in ((False, 2), (True, -signal.SIGXFSZ)):
        with sabotaged(project, disk_bytes=path.stat().st_size // 2, dies_when_full=dies):
            assert project.listings("backup", "away/").code == code
        assert list(tmp_path.glob("away/*.gz")) == []

    for draft in tmp_path.glob("away/*"):
        os.utime(draft, (0, 0))
    back_up(path, tmp_path / "away" / "whole.db")

    assert [file.name for file in tmp_path.glob("away/*")] == ["whole.db"]


def test_only_a_sound_backup_is_restored_and_then_over_any_damage(path, tmp_path):
    backup, cut, empty = (tmp_path / name for name in ("backup.db", "cut.db", "empty.db"))
    back_up(path, backup)
    cut.write_bytes(backup.read_bytes()[:-4096])
    empty.touch()
    path.write_bytes(b"rubble")

    for wrong, cause in ((cut, "cut.db is damaged"), (empty, "Nothing is"), (path, "itself")):
        with pytest.raises(UserError, match=cause):
            restore(wrong, path)
    assert path.read_bytes() == b"rubble"

    assert restore(backup, path).read_bytes() == b"rubble"
    assert fixtures.contents(path) == fixtures.contents(backup)
    assert restore(backup, tmp_path / "new machine" / "listings.db") is None


def test_a_backup_copied_by_hand_does_not_get_the_old_log(path, tmp_path):
    back_up(path, tmp_path / "backup.db")
    copied = tmp_path / "copied.db"
    with closing(sqlite3.connect(path)) as writer:
        writer.executescript("delete from change")
        shutil.copy(f"{path}-wal", f"{copied}-wal")
    shutil.copy(tmp_path / "backup.db", copied)

    with pytest.raises(UserError, match="log of another database"):
        open_database(copied)

    assert copied.read_bytes() == (tmp_path / "backup.db").read_bytes()


@pytest.fixture
def client_programs(postgres_server, monkeypatch):
    monkeypatch.setenv("PATH", str(postgres.programs_folder()), prepend=":")
    return str(postgres.programs_folder())


def test_postgres_is_dumped_and_restored_as_the_manual_says(
    project, path, postgres_server, postgres_url, client_programs
):
    assert project.listings("copy-database", postgres_url).code == 0
    project.use_database(postgres_url)
    project.environment = {"PATH": ""}
    assert "pg_dump" in project.listings("backup").err
    project.environment = {"PATH": client_programs}

    dump = project.listings("backup").out.strip()

    command = project.listings("restore", dump).err.partition("program: ")[2]
    project.use_database(postgres_server.create())
    subprocess.run(command.replace("URL", project.database_url).split(), check=True)
    assert project.export("changes") == fixtures.exported(fixtures.VERSIONS[-1])["changes"]


def test_postgres_is_dumped_before_its_migrations_which_are_all_or_nothing(
    postgres_url, client_programs, tmp_path, monkeypatch
):
    names = schema.names()
    with monkeypatch.context() as earlier, closing(postgres_at(postgres_url)) as old:
        earlier.setattr(schema, "names", lambda: names[:4])
        old.open()
    history = "select name from schema_migration order by name"

    with monkeypatch.context() as broken:
        broken.setattr(f"listings.store.migrations.{names[-1]}.up", lambda *_: 1 / 0)
        with pytest.raises(UserError, match="left as it was"):
            open_database(postgres_url, tmp_path)

    assert len(postgres.query(postgres_url, history)) == 4
    (dump,) = tmp_path.glob("backups/listings-before-0005-*.dump")
    assert names[3] in subprocess.check_output(["pg_restore", "--file=-", dump], text=True)
    open_database(postgres_url, tmp_path)
    assert postgres.query(postgres_url, history) == [(name,) for name in names]


def test_the_dump_goes_to_the_data_folder_that_the_command_was_given(
    project, postgres_url, client_programs, monkeypatch
):
    names = schema.names()
    with monkeypatch.context() as earlier, closing(postgres_at(postgres_url)) as old:
        earlier.setattr(schema, "names", lambda: names[:-1])
        old.open()
    project.use_database(postgres_url)
    project.environment = {"PATH": client_programs}

    assert project.listings("export", "runs", data_dir="elsewhere").json == []

    assert [dump.parent.parent.name for dump in project.folder.rglob("*.dump")] == ["elsewhere"]
