"""A real PostgreSQL server on loopback, with its data in a temporary folder."""

import os
import shutil
import signal
import subprocess
import tempfile
import threading
import time
from contextlib import closing
from itertools import count
from pathlib import Path
from urllib.parse import quote

from listings.store.database import postgres_at
from tests.support.memory import folder_in_memory
from tests.support.programs import free_port

PASSWORD = "s3cr@t/pa%ss"
OTHER_SESSIONS = """
    pg_stat_activity
    where datname = current_database() and pid <> pg_backend_pid() and usename is not null"""
_TEMPLATE = "migrated"
_SETTINGS = (
    *("listen_addresses=127.0.0.1", "fsync=off", "synchronous_commit=off", "full_page_writes=off"),
    *("wal_level=minimal", "max_wal_size=128MB", "max_wal_senders=0"),
    *("max_connections=200", "lc_messages=C"),
)


def programs_folder():
    """Debian keeps the server's programs off the PATH."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True)
    found = next(iter(debian), None) or shutil.which("initdb")
    return found and Path(found).resolve().parent


def connect(url):
    # Without the extra, the other tests still run.
    import psycopg

    return psycopg.connect(url, autocommit=True)


def query(url, statement):
    with connect(url) as connection:
        cursor = connection.execute(statement)
        return cursor.fetchall() if cursor.description else []


def wait_until(url, condition, or_else=lambda: False):
    """For what only the server knows, and sends no word of."""
    deadline = time.monotonic() + 60
    while not (or_else() or query(url, condition) == [(True,)]):
        assert time.monotonic() < deadline, condition
        time.sleep(0.01)


class PostgresServer:
    def __init__(self):
        # Not under pytest's folder, which only its owner may enter.
        self.folder = Path(tempfile.mkdtemp(prefix="listings-postgres-", dir=folder_in_memory()))
        self.port = free_port()
        self._numbers = count(1)
        self._has_template = False
        # The server refuses to run as root.
        self._process_options = {"cwd": self.folder, "user": None if os.getuid() else "nobody"}

    def __enter__(self):
        (self.folder / "password").write_text(PASSWORD)
        if user := self._process_options["user"]:
            for path in (self.folder, self.folder / "password"):
                shutil.chown(path, user)
        options = ("--no-sync", "--encoding=UTF8", "--locale=C", "--auth=password")
        subprocess.run(
            [programs_folder() / "initdb", *options, "--username=me", "--pwfile=password", "data"],
            check=True,
            stdout=subprocess.DEVNULL,
            **self._process_options,
        )
        self.start()
        return self

    def __exit__(self, *_):
        self.stop(signal.SIGQUIT)
        shutil.rmtree(self.folder)

    def start(self):
        place = ("-D", "data", "-p", str(self.port), "-k", self.folder)
        self._process = subprocess.Popen(
            [programs_folder() / "postgres", *place, *(f"--{s}" for s in _SETTINGS)],
            stderr=subprocess.PIPE,
            **self._process_options,
        )
        log = []
        for line in self._process.stderr:
            log.append(line)
            if b"ready to accept connections" in line:
                threading.Thread(target=self._drain, args=[self._process], daemon=True).start()
                return
        raise RuntimeError(b"".join(log).decode())

    def stop(self, how=signal.SIGINT):
        self._process.send_signal(how)
        self._process.wait()

    def url(self, name):
        return f"postgresql://me:{quote(PASSWORD, safe='')}@127.0.0.1:{self.port}/{name}"

    def create(self, options=""):
        """The URL of a new database."""
        name = f"test{next(self._numbers)}"
        query(self.url("postgres"), f"create database {name} {options}")
        return self.url(name)

    def create_migrated(self):
        if not self._has_template:
            query(self.url("postgres"), f"create database {_TEMPLATE}")
            with closing(postgres_at(self.url(_TEMPLATE))) as template:
                template.open()
            self._has_template = True
        return self.create(f"template {_TEMPLATE}")

    def drop(self, url):
        query(self.url("postgres"), f"drop database {url.rpartition('/')[2]} with (force)")

    @staticmethod
    def _drain(process):
        with process.stderr:
            process.stderr.read()
