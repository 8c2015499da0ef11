"""PostgreSQL, made to hold what SQLite holds. Only a process that uses it imports this."""

import re
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import Any, cast

import psycopg
from peewee import OperationalError, PeeweeException, PostgresqlDatabase, Psycopg3Adapter
from psycopg import ProgrammingError
from psycopg.adapt import Buffer, Loader
from psycopg.conninfo import conninfo_to_dict

from listings.errors import UserError
from listings.masking import note_secret
from listings.store import schema
from listings.store.postgres.backup import dump_before
from listings.store.storable import storable_scalar

# Either end gives up on a silent one after a minute. The URL may override the client's side.
_CLIENT_DEFAULTS = {
    "connect_timeout": "10",
    "fallback_application_name": "listings",
    "keepalives_idle": "30",
    "keepalives_interval": "10",
    "keepalives_count": "3",
    "tcp_user_timeout": "60000",
}
# Compiling a query takes longer than running any of ours.
_SESSION = """
    SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3;
    SET tcp_user_timeout = 60000; SET idle_session_timeout = 0; SET jit = off
"""
_IS_HELD = """
    SELECT EXISTS (
        SELECT FROM pg_locks
        WHERE locktype = 'advisory' AND granted AND objsubid = 1
            AND (classid::bigint << 32 | objid::bigint) = %s
            AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
    )
"""


class _Number(Loader):
    """The sum of 64-bit integers is `numeric`, which would come back as a Decimal."""

    def load(self, data: Buffer) -> int | float:
        text = bytes(data)
        return int(text) if text.lstrip(b"-").isdigit() else float(text)


class _Connection(psycopg.Connection[Any]):
    def __del__(self, _: Any = None) -> None:
        """Each thread has one, which is dropped when the thread ends. That is no mistake."""


class _HeldKeys(threading.local):
    def __init__(self) -> None:
        self.keys: set[int] = set()


class Postgres(PostgresqlDatabase):
    # As in SQLite, integers have 64 bits and text sorts by its bytes.
    field_types = PostgresqlDatabase.field_types | {
        "AUTO": "BIGSERIAL",
        "INT": "BIGINT",
        "TEXT": 'TEXT COLLATE "C"',
    }
    # Peewee was imported without psycopg, and would take that for the older driver.
    psycopg2_adapter = Psycopg3Adapter

    def __init__(self, url: str) -> None:
        self.options = connection_options(url)
        self._held = _HeldKeys()
        self.description = described(self.options)
        super().__init__(self.description)

    def open(self, backups: Path | None = None) -> None:
        """`backups` is the folder for a dump, should stored data have to be migrated."""
        try:
            if self.pending_migrations():
                with self.migrating(backups):
                    pass
        except PeeweeException as error:
            raise UserError(f"Cannot open {self.description}: {reason(error)}") from None

    def release(self) -> None:
        self.close()

    def pending_migrations(self) -> list[str]:
        applied = schema.applied_to(self)
        schema.refuse_newer(applied, self.description)
        return schema.pending(applied)

    @contextmanager
    def migrating(self, backups: Path | None = None) -> Iterator[None]:
        """One transaction, for the migrations and whatever is done inside it."""
        if (encoding := self.connection().info.parameter_status("server_encoding")) != "UTF8":
            raise UserError(f"The encoding of {self.description} is {encoding}. It must be UTF8.")
        with self.atomic(isolation_level="READ COMMITTED"):
            self.lock_for_transaction("schema")
            if pending := self.pending_migrations():
                if backups and pending != schema.names():
                    dump_before(pending[0], self.options, backups)
                with schema.upgrading(self.description):
                    schema.migrate(self)
            yield

    def connection(self) -> _Connection:
        return cast(_Connection, super().connection())  # type: ignore[no-untyped-call]

    def _connect(self) -> _Connection:
        if self._held.keys:
            raise OperationalError("the connection was lost, and this job's lock with it")
        options: dict[str, Any] = _CLIENT_DEFAULTS | self.options | {"client_encoding": "utf8"}
        # A prepared statement keeps the plan that suited its table while that was small.
        connection = _Connection.connect(autocommit=True, prepare_threshold=None, **options)
        connection.adapters.register_loader("numeric", _Number)
        connection.execute(_SESSION)
        return connection

    def execute_sql(self, sql: str, params: Any = None) -> Any:
        values = [storable_scalar(value) for value in params or ()]
        return super().execute_sql(sql, values)  # type: ignore[no-untyped-call]

    def rollback(self) -> None:
        # The server has done it, and a second error would hide the first.
        if not self.connection().closed:
            super().rollback()

    def close_gaps(self, gap_bytes: int) -> bool:
        """The server does that by itself."""
        return False

    def map_into_memory(self) -> None:
        """The server has its own cache."""

    @contextmanager
    def writing(self) -> Iterator[None]:
        # After waiting for a turn, a transaction has to see what the one before it wrote.
        with self.atomic(isolation_level="READ COMMITTED"):
            # A process that freezes during its turn would hold up all others.
            self.execute_sql("SET LOCAL idle_in_transaction_session_timeout = '60s'")
            yield

    def viewing(self) -> AbstractContextManager[object]:
        return self.atomic(isolation_level="REPEATABLE READ")

    def lock_for_transaction(self, name: str) -> None:
        self.execute_sql("SELECT pg_advisory_xact_lock(%s)", [_key(f"turn {name}")])

    def drop_lost_connection(self) -> None:
        if not self.is_closed():
            with suppress(PeeweeException):
                self.execute_sql("SELECT")
            if self.connection().closed:
                self.close()

    def lock(self, name: str) -> "AdvisoryLock":
        return AdvisoryLock(self, _key(f"lock {name}"), self._held)


class AdvisoryLock:
    """It is held by the connection that its thread writes through, so the two are lost together."""

    def __init__(self, database: Postgres, key: int, held: _HeldKeys) -> None:
        self._database, self._key, self._held = database, key, held
        self._is_ours = False

    def try_acquire(self) -> bool:
        # The server would grant it again to the connection that has it.
        if self._key not in self._held.keys and self._ask("SELECT pg_try_advisory_lock(%s)"):
            self._held.keys.add(self._key)
            self._is_ours = True
        return self._is_ours

    def release(self) -> None:
        if not self._is_ours:
            return
        try:
            self._ask("SELECT pg_advisory_unlock(%s)")
        except PeeweeException:
            # Then it goes with the connection, if it has not already.
            if not self._database.is_closed():
                self._database.connection().close()
        self._held.keys.remove(self._key)
        self._is_ours = False

    def is_held(self) -> bool:
        return self._ask(_IS_HELD)

    def _ask(self, query: str) -> bool:
        return bool(self._database.execute_sql(query, [self._key]).fetchone()[0])


def reason(error: Exception) -> str:
    """The server's or the driver's words, on one line."""
    return " ".join(str(error).split())


def _key(name: str) -> int:
    return int.from_bytes(sha256(name.encode()).digest()[:8], signed=True)


# A raw / or @ in a password turns the rest of it into a host, port or name, which errors quote.
_UNAMBIGUOUS = re.compile(r"postgres(ql)?://([^/@?]*@)?[^@]*")


def connection_options(url: str) -> dict[str, str]:
    try:
        options = {name: str(value) for name, value in conninfo_to_dict(url).items()}
    except (ProgrammingError, UnicodeError):
        options = None
    if (
        options is None
        or not _UNAMBIGUOUS.fullmatch(url)
        or not re.fullmatch(r"[\d,]*", options.get("port", ""))
    ):
        raise UserError(
            "A PostgreSQL URL must look like postgresql://user:password@host:5432/listings, with "
            "any @ / ? or % in its parts percent-encoded, and only libpq's options after a ?."
        )
    note_secret(options.get("password", ""))
    return options


def described(options: dict[str, str]) -> str:
    """For messages."""
    place = ":".join(options[part] for part in ("host", "port") if part in options)
    name = f" {options['dbname']}" if "dbname" in options else ""
    return f"the PostgreSQL database{name}" + (f" at {place}" if place else "")
