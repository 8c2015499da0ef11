"""`listings worker`: one of several machines that take crawls from Procrastinate's queue.

Whichever machine gets the periodic `plan` queues what is due. The queue's lock keeps a site's like
jobs apart, and the crawl's own locks hold against crawls that the queue knows nothing of.
"""

import asyncio
import logging
import math
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import asdict
from importlib.metadata import version
from typing import Any, TypeVar

import psycopg
from procrastinate import App, PsycopgConnector
from procrastinate.exceptions import AlreadyEnqueued, ConnectorException
from procrastinate.jobs import Status
from procrastinate.schema import SchemaManager
from psycopg import sql

from listings.config.settings import Config
from listings.scheduling import processes
from listings.scheduling.due_jobs import FailedLaunches, Lane, Task, with_room
from listings.scheduling.watch_loop import stop_signal
from listings.scheduling.watcher import Watcher
from listings.store.database import StoreError, reconnect
from listings.troubles import Cause

logger = logging.getLogger(__name__)

T = TypeVar("T")

_PLANNING = "planning"
# Procrastinate's cron has the seconds last.
_EVERY_FEW_SECONDS = "* * * * * */3"
_SECONDS_BETWEEN_HEARTBEATS = 2
# A live worker that is taken for dead does no harm, since its crawls still hold their locks.
_SECONDS_TO_BE_TAKEN_FOR_DEAD = 10
# Forgetting a live one would: it could take no more jobs.
_SECONDS_TO_BE_FORGOTTEN = 600
_SECONDS_BEFORE_RECONNECTING = 5


class Worker:
    def __init__(self, config: Config, settings: Mapping[str, str]) -> None:
        self._url, self._settings = str(config.database), settings
        # Peewee blocks, and keeps a connection for each thread.
        self._store = ThreadPoolExecutor(max_workers=1)
        self._watcher = self._store.submit(Watcher, config).result()
        self._failed_launches = FailedLaunches(self._watcher.note_failed_launch)
        _create_queue(self._url)

    async def work(self) -> None:
        stopping = stop_signal()
        for handler in logging.getLogger().handlers:
            handler.addFilter(_is_not_an_echo_of_an_outage)
        try:
            while not stopping.is_set():
                await self._serve_until(stopping)
                with suppress(TimeoutError):
                    await asyncio.wait_for(stopping.wait(), _SECONDS_BEFORE_RECONNECTING)
        finally:
            await self._in_store(self._watcher.close)

    async def _serve_until(self, stopping: asyncio.Event) -> None:
        """Also returns when the queue is lost, since Procrastinate's workers then stop."""
        self._app = self._make_app()
        at_once = self._watcher.config.crawls_at_once
        try:
            async with self._app.open_async():
                lanes = [self._serve(lane, at_once) for lane in Lane]
                parts = (*lanes, self._serve(_PLANNING, 2), stopping.wait())
                running = [asyncio.ensure_future(part) for part in parts]
                await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED)
                for part in running:
                    part.cancel()
                await asyncio.gather(*running, return_exceptions=True)
        except (ConnectorException, psycopg.Error) as error:
            logger.debug("The queue cannot be opened: %s", error)
        if not stopping.is_set():
            logger.error("The queue in PostgreSQL was lost, and will be tried again")
            self._watcher.tell(Cause.STORAGE, "PostgreSQL cannot be reached.")

    async def _serve(self, name: str, at_once: int) -> None:
        await self._app.run_worker_async(
            queues=[name],
            name=name,
            concurrency=at_once,
            delete_jobs="always",
            install_signal_handlers=False,
            shutdown_graceful_timeout=0,
            fetch_job_polling_interval=1,
            update_heartbeat_interval=_SECONDS_BETWEEN_HEARTBEATS,
            stalled_worker_timeout=_SECONDS_TO_BE_FORGOTTEN,
        )

    def _make_app(self) -> App:
        app = App(connector=_connector(self._url))
        app.task(name="crawl")(self._crawl)
        # `recover` takes no lock: a machine that died holding it could never be recovered from.
        for name, work, lock in (("plan", self._plan, "plan"), ("recover", self._recover, None)):
            task = app.task(name=name, queue=_PLANNING, queueing_lock=name, lock=lock)(work)
            app.periodic(cron=_EVERY_FEW_SECONDS)(task)
        return app

    async def _crawl(self, **task: Any) -> None:
        await self._in_store(self._watcher.follow_edits)
        await processes.crawl(Task(**task), self._watcher.copy, self._settings)

    async def _plan(self, timestamp: int) -> None:
        jobs = await self._app.job_manager.list_jobs_async(task="crawl")
        arguments: list[Any] = [job.task_kwargs for job in jobs]
        for task in await self._in_store(self._due, [Task(**task) for task in arguments]):
            lock = None if task.lane == Lane.BASELINE else f"{task.lane} {task.site}"
            deferrer = self._app.configure_task(
                "crawl", queue=task.lane, lock=lock, queueing_lock=task.name
            )
            with suppress(AlreadyEnqueued):
                await deferrer.defer_async(**asdict(task))

    def _due(self, active: list[Task]) -> list[Task]:
        waiting = self._failed_launches.without(self._watcher.due(), active)
        due = list(with_room(waiting, active, self._watcher.config.crawls_at_once, math.inf))
        for task in due:
            self._failed_launches.note_start(task)
        return due

    async def _recover(self, timestamp: int) -> None:
        """A dead machine's jobs are dropped, not retried: `plan` queues those still due."""
        manager = self._app.job_manager
        stalled = await manager.get_stalled_jobs(
            seconds_since_heartbeat=_SECONDS_TO_BE_TAKEN_FOR_DEAD
        )
        for job in stalled:
            logger.warning("A worker fell silent during %s", job.queueing_lock)
            # Another machine may have been quicker.
            with suppress(ConnectorException):
                await manager.finish_job(job, Status.FAILED, delete_job=True)

    async def _in_store(self, work: Callable[..., T], *arguments: object) -> T:
        def carefully() -> T:
            try:
                return work(*arguments)
            except StoreError:
                reconnect()
                raise

        return await asyncio.get_running_loop().run_in_executor(self._store, carefully)


def _is_not_an_echo_of_an_outage(record: logging.LogRecord) -> bool:
    """Each of Procrastinate's parts would report a lost database with its own traceback."""
    error = record.exc_info[1] if record.exc_info else None
    is_outage = isinstance(error, ConnectorException | StoreError | psycopg.Error)
    return not (record.name.startswith("psycopg") or is_outage)


# The queue holds nothing that the runs cannot tell again. So each release of Procrastinate gets a
# fresh schema, and its migrations are never needed.
_SCHEMA = sql.Identifier("listings_queue_" + "_".join(version("procrastinate").split(".")[:2]))
_USE_SCHEMA = sql.SQL("SET search_path TO {}").format(_SCHEMA)


def _create_queue(url: str) -> None:
    """Safe for machines that start at the same moment."""
    with psycopg.connect(url) as connection:
        connection.execute("SELECT pg_advisory_xact_lock(hashtext('listings queue'))")
        connection.execute(sql.SQL("CREATE SCHEMA IF NOT EXISTS {}").format(_SCHEMA))
        connection.execute(_USE_SCHEMA)
        if connection.execute("SELECT to_regclass('procrastinate_jobs')").fetchone() == (None,):
            connection.execute(SchemaManager.get_schema())


def _connector(url: str) -> PsycopgConnector:
    async def use_schema(connection: psycopg.AsyncConnection) -> None:
        await connection.execute(_USE_SCHEMA)
        await connection.commit()

    return PsycopgConnector(conninfo=url, min_size=1, max_size=3, configure=use_schema)
