"""Opening Procrastinate's queue in the project's PostgreSQL database."""

from importlib.metadata import version

import psycopg
from procrastinate import PsycopgConnector
from procrastinate.schema import SchemaManager
from psycopg import sql

# The queue holds nothing that the runs cannot tell again. So each release of Procrastinate gets a
# fresh schema, and its migrations are never needed.
_SCHEMA = sql.Identifier("listings_queue_" + "_".join(version("procrastinate").split(".")[:2]))
_USE_SCHEMA = sql.SQL("SET search_path TO {}").format(_SCHEMA)

Unavailable = psycopg.Error


def create_queue(url: str) -> None:
    """Safe for machines that start at the same moment."""
    with psycopg.connect(url) as connection:
        connection.execute("SELECT pg_advisory_xact_lock(hashtext('listings queue'))")
        connection.execute(sql.SQL("CREATE SCHEMA IF NOT EXISTS {}").format(_SCHEMA))
        connection.execute(_USE_SCHEMA)
        if connection.execute("SELECT to_regclass('procrastinate_jobs')").fetchone() == (None,):
            connection.execute(SchemaManager.get_schema())


def connector(url: str) -> PsycopgConnector:
    async def use_schema(connection: psycopg.AsyncConnection) -> None:
        await connection.execute(_USE_SCHEMA)
        await connection.commit()

    return PsycopgConnector(
        conninfo=url,
        min_size=1,
        max_size=3,
        configure=use_schema,
    )
