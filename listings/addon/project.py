"""The project that a spider belongs to: its LISTINGS_* settings, its alerts and its database."""

import logging
from inspect import currentframe
from pathlib import Path
from typing import ClassVar

from scrapy.settings import BaseSettings
from scrapy.spiderloader import get_spider_loader

from listings.addon.problems import logger
from listings.alerts.dispatcher import Dispatcher, channels_of
from listings.alerts.stoppage_alerts import telling_storage_failure
from listings.config.alert_rules import AlertRule
from listings.config.settings import Config, setting_defaults
from listings.config.sources import SourcesFile
from listings.errors import UserError
from listings.phrases import right_name
from listings.store.database import open_project_database

_TALKATIVE_LIBRARIES = ("peewee", "peewee.migrations", "filelock")


class Project:
    # A process has one database, however many spiders it runs.
    _database: ClassVar[Path | str | None] = None
    _users: ClassVar[int] = 0

    def __init__(self, settings: BaseSettings, spider: str) -> None:
        """Raises UserError if the settings, sources.yaml or the database are wrong."""
        given = {name: settings[name] for name in settings if str(name).startswith("LISTINGS_")}
        self.config = Config.from_settings(setting_defaults() | given)
        self.alert_rules: tuple[AlertRule, ...] = ()
        self.dispatcher: Dispatcher | None = None
        # Only the usual name cannot have been mistyped.
        if self.config.sources.exists() or self.config.sources.name != Config().sources.name:
            file = SourcesFile(self.config.sources)
            _check_names(file, settings, spider)
            self.alert_rules = file.alerts
            self.dispatcher = Dispatcher(file, channels_of(file), self.config)
        self._open_database()

    def _open_database(self) -> None:
        if Project._users and Project._database != self.config.database:
            raise UserError("Spiders that run side by side in a process must share a database.")
        if not Project._users:
            # Not by their level, since the project may use them too.
            for library in _TALKATIVE_LIBRARIES:
                logging.getLogger(library).addFilter(_is_not_ours)
            with telling_storage_failure(self.alert_rules, self.config):
                open_project_database(self.config)
        Project._database = self.config.database
        Project._users += 1

    def close(self) -> None:
        Project._users -= 1


def _check_names(file: SourcesFile, settings: BaseSettings, spider: str) -> None:
    for source in file.sources:
        if source.id == spider:
            raise file.mistake(source, "id", "is also the name of a spider. Rename one of them.")
    named = {name for rule in file.alerts if rule.enabled for name in rule.sources or ()}
    if unknown := named - {spider, *(source.id for source in file.sources)}:
        spiders = {spider, *get_spider_loader(settings).list()}
        for name in sorted(unknown - spiders):
            advice = right_name(name, sorted(spiders))
            logger.warning("An alert in %s names %r, no spider. %s", file.yaml.path, name, advice)


def _is_not_ours(record: logging.LogRecord) -> bool:
    """Scrapy logs at DEBUG by default, which would show each of our statements and locks."""
    frame = currentframe()
    while frame := frame and frame.f_back:
        package = frame.f_globals.get("__name__", "").partition(".")[0]
        if package not in ("logging", "contextlib", "playhouse", *_TALKATIVE_LIBRARIES):
            return package != "listings" or record.levelno >= logging.WARNING
    return True
