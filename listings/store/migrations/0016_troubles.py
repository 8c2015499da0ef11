"""What is wrong with each part of a source, in place of the names of its broken jobs."""

import json
from typing import Any

from peewee import AutoField, BooleanField, Database, Model, TextField

_LAST_FAILURE = """
    SELECT site, status, message, started_at, finished_at FROM run
    WHERE source = {0} AND run_type = {0} AND status IN ('partial', 'blocked', 'failed')
    AND finished_at IS NOT NULL ORDER BY id DESC LIMIT 1
"""
_FIRST_FAILURE = """
    SELECT MIN(started_at) FROM run WHERE source = {0} AND run_type = {0} AND id > (
        SELECT COALESCE(MAX(id), 0) FROM run
        WHERE source = {0} AND run_type = {0} AND status = 'finished'
    )
"""


def up(migrator: Any, db: Database) -> None:
    class Trouble(Model):
        id = AutoField()
        source = TextField()
        part = TextField()
        site = TextField()
        cause = TextField()
        message = TextField()
        first_job = TextField()
        since = TextField()
        first_ended_at = TextField()
        last_at = TextField()
        is_confirmed = BooleanField()
        outage = TextField(null=True)
        told_at = TextField(null=True)
        ended_at = TextField(null=True)

        class Meta:
            database = db
            indexes = ((("source", "part"), True),)

    db.create_tables([Trouble])
    run: Any = db.execute_sql
    for source, listed in run("SELECT source, broken_jobs FROM source_health").fetchall():
        jobs = json.loads(listed)
        # These speak for the whole source, so with one of them the others add nothing.
        whole = [job for job in jobs if job in ("discovery", "crawl")]
        for job in whole or jobs:
            if last := run(_LAST_FAILURE.format(db.param), [source, job]).fetchone():
                site, status, message, started_at, ended_at = last
                (since,) = run(_FIRST_FAILURE.format(db.param), [source, job] * 2).fetchone()
                Trouble.insert(
                    source=source,
                    part="search" if whole else job,
                    site=site,
                    cause="refused" if status == "blocked" else "unreadable",
                    message=message or status,
                    first_job=job,
                    since=since or started_at,
                    first_ended_at=ended_at,
                    last_at=ended_at,
                    is_confirmed=True,
                    outage=f"health of {source}",
                    told_at=ended_at,
                ).on_conflict_ignore().execute()
    run("DROP TABLE source_health")
    migrator.migrate(
        migrator.add_column("run", "cause", TextField(null=True)),
        migrator.add_column("run", "was_scheduled", BooleanField(null=True)),
    )
