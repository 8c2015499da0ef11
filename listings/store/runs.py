"""The record of runs."""

from dataclasses import asdict, fields
from datetime import datetime

from listings.items import RunStatus, Tally
from listings.store.models import Run


def start(run_type: str, source: str, site: str, now: datetime) -> int:
    run = Run.create(
        run_type=run_type, source=source, site=site, status=RunStatus.RUNNING, started_at=now
    )
    return run.id


def save_tally(run_id: int, tally: Tally) -> None:
    Run.update(asdict(tally)).where(Run.id == run_id).execute()


def finish(
    run_id: int, tally: Tally, status: RunStatus, message: str | None, now: datetime
) -> None:
    ending = {"status": status, "message": message, "finished_at": now}
    Run.update(asdict(tally) | ending).where(Run.id == run_id).execute()


def fail_abandoned(site: str, now: datetime) -> None:
    """For the holder of the site's lock: whatever else still claims to be running has died."""
    Run.update(
        status=RunStatus.FAILED, message="its process ended before it did", finished_at=now
    ).where(Run.status == RunStatus.RUNNING, Run.site == site).execute()


def latest(source: str, run_type: str) -> Run | None:
    """The last run that got its turn."""
    query = Run.select().where(
        Run.source == source, Run.run_type == run_type, Run.status != RunStatus.SKIPPED
    )
    run: Run | None = query.order_by(Run.id.desc()).first()
    return run


def previous_failed(source: str, run_type: str) -> bool:
    """Whether the job's last run that came to an end was a failure."""
    ended = Run.status.not_in([RunStatus.SKIPPED, RunStatus.RUNNING])
    query = Run.select(Run.status).where(Run.source == source, Run.run_type == run_type, ended)
    status = query.order_by(Run.id.desc()).limit(1).scalar()
    return status is not None and RunStatus(status).is_failure


def failing_since(run: Run) -> datetime:
    """When the first of the failures that lead up to this run started."""
    same_job = Run.select().where(
        Run.source == run.source, Run.run_type == run.run_type, Run.status != RunStatus.SKIPPED
    )
    good = same_job.where(Run.status == RunStatus.FINISHED).order_by(Run.id.desc()).first()
    first: Run = same_job.where(Run.id > (good.id if good else 0)).order_by(Run.id).get()
    return first.started_at


def tally(run: Run) -> Tally:
    return Tally(**{field.name: getattr(run, field.name) for field in fields(Tally)})
