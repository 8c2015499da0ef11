"""What `watch` and `worker` share: following sources.yaml, the chores, and delivering alerts."""

import logging
import time
from datetime import UTC, datetime, timedelta

from listings import last_good
from listings.alerts.courier import Courier
from listings.config import Config
from listings.crawl.plan import plan_for
from listings.errors import UserError
from listings.phrases import counted
from listings.scheduling.agenda import Task, due_tasks
from listings.scheduling.chores import do_chores
from listings.sources import SourcesFile, contents_of

logger = logging.getLogger(__name__)

_BETWEEN_CHORES = timedelta(seconds=10)
# The mistake may lie in another file, such as a profile.
_SECONDS_BETWEEN_RECHECKS = 30
# The first part of a file that is being saved may well be valid.
_SECONDS_TO_FINISH_SAVING = 0.2


class Watcher:
    def __init__(self, config: Config) -> None:
        """Raises UserError for sources that are wrong from the start."""
        self.config = config
        self._courier: Courier | None = None
        self._chores_at: datetime | None = None
        self._mistake: str | None = None
        self._written, self._checked_at = contents_of(self.config.sources), time.monotonic()
        self._adopt(SourcesFile(self.config.sources))

    def due(self) -> list[Task]:
        """Also does the chores, so call it every few seconds."""
        self.follow_edits()
        tasks = due_tasks(self.sources, self.config)
        now = datetime.now(UTC)
        if self._chores_at is None or abs(now - self._chores_at) >= _BETWEEN_CHORES:
            self._chores_at = now
            do_chores(self._file, self.sources, self.config, {task.source for task in tasks})
        return tasks

    def follow_edits(self) -> None:
        written = contents_of(self.config.sources)
        waited = time.monotonic() - self._checked_at
        if written == self._written and not (self._mistake and waited > _SECONDS_BETWEEN_RECHECKS):
            return
        time.sleep(_SECONDS_TO_FINISH_SAVING)
        if contents_of(self.config.sources) != written:
            return
        self._written, self._checked_at = written, time.monotonic()
        try:
            file = SourcesFile(self.config.sources)
            if file.yaml.data is None:
                raise UserError(f"{file.yaml.path} is empty. To watch nothing, say `sources: []`.")
            self._adopt(file)
        except UserError as error:
            if str(error) != self._mistake:
                logger.error("%s Until that is mended, the last good version is used.", error)
            self._mistake = str(error)
        else:
            self._mistake = None

    def close(self) -> None:
        if self._courier:
            self._courier.finish()

    def _adopt(self, file: SourcesFile) -> None:
        plan = plan_for(file, self.config)
        try:
            # What a crawl is given as `_watcher`.
            self.copy = last_good.save(file, self.config)
        except OSError as error:
            raise UserError(f"Cannot write to {self.config.data_dir}: {error.strerror}.") from None
        self.close()
        self._file, self._courier = file, plan.courier
        self.sources = [target.source for target in plan.targets]
        if self._courier:
            self._courier.start()
        logger.info("Watching %s from %s", counted(len(self.sources), "source"), file.yaml.path)
