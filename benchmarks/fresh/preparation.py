"""A starting state in which every listing's page has been read, made once for all schedules.

Real crawls with raised limits make it, one each evening while the market moves, and each reads its
share of the pages. Nothing else writes to the database.
"""

import json
import math
import shutil
from datetime import datetime
from hashlib import sha256
from pathlib import Path

from filelock import FileLock

from fresh.markets import Setting
from fresh.project import Project
from fresh.timeline import DAY, HOUR, PREPARATION_DAYS, START

_NO_LIMIT = 100_000


def prepare(project: Project, setting: Setting, cache: Path, *, afresh: bool) -> None:
    portal, timeline = project.portal, project.portal.world.timeline
    past = [event for event in timeline.events if event.at <= START]
    flats = [timeline.flats[name] for name in timeline.ranks]
    looks = (setting.page_size, setting.cap, setting.site, setting.has_dates)
    key = sha256(repr((looks, flats, past)).encode()).hexdigest()[:16]
    database, reads = cache / f"{key}.db", cache / f"{key}.json"
    cache.mkdir(parents=True, exist_ok=True)
    with FileLock(cache / f"{key}.lock"):
        if afresh or not reads.exists():
            reads.unlink(missing_ok=True)
            database.unlink(missing_ok=True)
            _crawl(project, setting)
            project.save_database(database)
            reads.write_text(json.dumps(portal.first_read, default=datetime.isoformat))
        else:
            shutil.copy(database, project.database)
            times = json.loads(reads.read_text())
            portal.first_read = {name: datetime.fromisoformat(at) for name, at in times.items()}


def _crawl(project: Project, setting: Setting) -> None:
    world = project.portal.world
    project.watch(setting.site, {})
    for days_left in range(PREPARATION_DAYS, 0, -1):
        now = START - (days_left - 1) * DAY - HOUR
        project.portal.advance(now)
        unread = max(
            sum(flat.id not in project.portal.first_read for flat in flats[: world.cap])
            for flats in map(world.results, world.searches)
        )
        project.run(
            now,
            LISTINGS_DISCOVERY_MAX_DETAILS=0,
            LISTINGS_SWEEP_PAGES=_NO_LIMIT,
            LISTINGS_SWEEP_MAX_DETAILS=math.ceil(unread / days_left)
            if days_left > 1
            else _NO_LIMIT,
            LISTINGS_STALE_HOURS=_NO_LIMIT,
            LISTINGS_UNSEEN_HOURS=1,
            LISTINGS_VERIFICATION_MAX=_NO_LIMIT,
        )
