"""Everything that can be checked before the first request."""

from dataclasses import dataclass

from scrapy.settings import BaseSettings

from listings.config import Config
from listings.errors import UserError
from listings.readers.base import Reader
from listings.readers.registry import reader_for
from listings.sources import Source, SourcesFile
from listings.store.database import open_database


@dataclass(frozen=True)
class Target:
    source: Source
    reader: Reader


@dataclass(frozen=True)
class Plan:
    config: Config
    targets: list[Target]


def make_plan(settings: BaseSettings, source_id: str | None) -> Plan:
    """Raises UserError, having touched nothing, if the settings or the sources are wrong."""
    config = Config.from_settings(settings)
    file = SourcesFile(config.sources)
    targets = {source.id: _target(file, source) for source in file.sources}
    chosen = [targets[source.id] for source in file.select(source_id)]
    open_database(config.database_path)
    return Plan(config, chosen)


def _target(file: SourcesFile, source: Source) -> Target:
    try:
        return Target(source, reader_for(source.url, source.site))
    except UserError as error:
        raise file.mistake(source, "site", f"is wrong: {error}") from None
