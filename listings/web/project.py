"""The project being served: its settings, and its sources as sources.yaml lists them now."""

from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path

from flask import current_app

from listings.config.settings import Config
from listings.config.sources import Source, SourcesFile, contents_of
from listings.errors import UserError
from listings.masking import note_source_keys
from listings.runtime.source_changes import follow_sources_if_possible
from listings.scheduling import health
from listings.store import runs
from listings.web.queries import coverage


@dataclass(frozen=True)
class Watched:
    sources: tuple[Source, ...] = ()
    # Why sources.yaml cannot be used.
    problem: str | None = None

    def ids(self, kind: str | None = None) -> list[str]:
        """While the file is broken, the database's memory of them stands in."""
        if self.problem:
            return coverage.known_sources()
        listed = [source.id for source in self.sources if kind in (None, source.kind)]
        return listed if kind == "event" else list(dict.fromkeys([*listed, *runs.spiders()]))

    def health(self) -> health.Report:
        others = coverage.known_sources() if self.problem else None
        report = health.report(self.sources, config(), datetime.now(UTC), others)
        return health.with_wrong_profiles(report, self.sources, config())

    @property
    def disabled(self) -> list[str]:
        return [source.id for source in self.sources if not source.enabled]


def config() -> Config:
    found: Config = current_app.config["LISTINGS"]
    return found


def follow_edits() -> None:
    """A source that was renamed, paused or removed by hand shows so before the next crawl."""
    written = contents_of(config().sources)
    is_known = written == current_app.config.get("FOLLOWED_SOURCES")
    if not is_known and follow_sources_if_possible(config()):
        current_app.config["FOLLOWED_SOURCES"] = written


def watched() -> Watched:
    path = config().sources
    try:
        return _parsed(path, path.read_bytes())
    except FileNotFoundError:
        return Watched()
    except OSError as error:
        return Watched(problem=f"Cannot read {path}: {error.strerror}.")


@lru_cache(maxsize=1)
def _parsed(path: Path, contents: bytes) -> Watched:
    """`contents` is the cache's key: checking the file takes longer than most pages do."""
    try:
        sources = SourcesFile(path).sources
    except UserError as error:
        return Watched(problem=str(error))
    note_source_keys(" ".join(source.url for source in sources))
    return Watched(sources)
