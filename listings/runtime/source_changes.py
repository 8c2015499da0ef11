"""Keeping the database in step with sources.yaml: renamed, paused, removed and resumed sources."""

import logging
import os
import time
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from listings.config.settings import Config
from listings.config.sources import Source, SourcesFile, contents_of
from listings.errors import UserError
from listings.items import JOBS
from listings.property.queries import watching
from listings.store import known_sources, runs, source_rows
from listings.store.database import StoreError, transaction
from listings.store.known_sources import Known
from listings.store.locks import Lock

logger = logging.getLogger(__name__)

# Someone who only asks whether a lock is held holds it for an instant.
_SHORTEST_WAIT_SECONDS = 0.1
_SECONDS_BETWEEN_TRIES = 0.02
_USUAL_PLACE = "../sources.yaml"


class BeingCrawled(UserError):
    def __init__(self, source: str) -> None:
        super().__init__(
            f"{source!r} is being crawled, so nothing was changed. Try again when that has ended, "
            "or wait longer with -s LISTINGS_LOCK_WAIT_SECONDS=600."
        )


@contextmanager
def without_crawls(sources: Collection[str], wait_seconds: float) -> Iterator[None]:
    """No job of these sources runs meanwhile. Raises BeingCrawled."""
    give_up_at = time.monotonic() + max(wait_seconds, _SHORTEST_WAIT_SECONDS)
    with ExitStack() as held:
        for source in sorted(sources):
            for lock in (Lock(runs.lock_name(source, job)) for job in JOBS):
                while not lock.try_acquire():
                    if time.monotonic() >= give_up_at:
                        raise BeingCrawled(source)
                    time.sleep(_SECONDS_BETWEEN_TRIES)
                held.callback(lock.release)
        yield


def follow_sources(file: SourcesFile, config: Config, wait_seconds: float = 0) -> bool:
    """False if some of it is left to a later call, as for a source that is being crawled."""
    known = known_sources.by_id()
    renamed, changed = _renamed(file.sources, known), _changed(file, config, known)
    if not (renamed or changed) or contents_of(file.yaml.path) != file.yaml.saved:
        return not (renamed or changed)
    waiting: set[str] = set()
    if renamed:
        try:
            _rename_by_hand(file, renamed, config, wait_seconds)
        except BeingCrawled:
            waiting = {*renamed, *renamed.values()}
        known = known_sources.by_id()
        changed = _changed(file, config, known)
    plain = []
    for source, wanted in changed.items():
        if source in waiting:
            continue
        if source not in known or known[source].is_watched == wanted.is_watched:
            plain.append((source, wanted))
            continue
        try:
            with without_crawls([source], 0), transaction():
                known_sources.save([(source, wanted)])
                watching.refresh(watching.shown_by(source), datetime.now(UTC))
        except BeingCrawled:
            waiting.add(source)
    with transaction():
        known_sources.save(plain)
    return not waiting


def follow_sources_if_possible(config: Config) -> bool:
    """For those who only read, and must do so on a full disk or with a broken sources.yaml too."""
    try:
        return follow_sources(SourcesFile(config.sources), config)
    except UserError:
        return True
    except (StoreError, OSError):
        return False


def _changed(file: SourcesFile, config: Config, known: Mapping[str, Known]) -> dict[str, Known]:
    if file.yaml.data is None:
        # An editor empties a file while saving it.
        return {}
    name = _place_of(file, config)
    # A database from before places were kept may be another project's, opened to export it.
    is_own = name == _USUAL_PLACE or any(source.id in known for source in file.sources)
    wanted = {
        source: each._replace(file=name, is_watched=False)
        for source, each in known.items()
        if each.file == name or (each.file is None and is_own)
    }
    wanted |= {source.id: Known(source.identity, name, source.enabled) for source in file.sources}
    return {source: each for source, each in wanted.items() if known.get(source) != each}


def _place_of(file: SourcesFile, config: Config) -> str:
    """As seen from the data, which stays the same when the project is moved or mounted."""
    data = config.database.parent if isinstance(config.database, Path) else config.data_dir
    try:
        return Path(os.path.relpath(file.yaml.path, data)).as_posix()
    except ValueError:
        # They are on two drives.
        return file.yaml.path.as_posix()


def _renamed(sources: Sequence[Source], known: Mapping[str, Known]) -> dict[str, str]:
    """By their old ids, the new ids of those whose address now stands under another id."""
    moved = [
        source
        for source in sources
        if not (stored := known.get(source.id))
        or (stored.identity != source.identity and stored.identity != source.definition)
    ]
    staying = {source.id for source in sources} - {source.id for source in moved}
    by_identity = defaultdict(list)
    for old in sorted(known.keys() - staying, key=lambda old: (not known[old].is_watched, old)):
        by_identity[known[old].identity].append(old)
    found = {}
    for source in moved:
        if olds := by_identity[source.identity] or by_identity[source.definition]:
            found[olds.pop(0)] = source.id
    # An id that keeps a history of its own was given another address instead.
    while taken := [
        old for old, new in found.items() if new not in found and known_sources.has_history(new)
    ]:
        del found[taken[0]]
    return found


def _rename_by_hand(
    file: SourcesFile, renamed: Mapping[str, str], config: Config, wait_seconds: float
) -> None:
    with without_crawls(renamed, wait_seconds), transaction():
        # Another process may have done it meanwhile.
        if _renamed(file.sources, known_sources.by_id()) != renamed:
            return
        # By way of ids that no source can have, since two may have been swapped.
        for old in renamed:
            source_rows.rename(old, f"\t{old}")
        for old, new in renamed.items():
            source_rows.rename(f"\t{old}", new)
        named = {name for rule in file.alerts for name in rule.sources or ()}
        known_sources.save_former_ids({old: renamed[old] for old in named & renamed.keys()})
    # It imports the readers.
    from listings.runtime import checks

    checks.rename(renamed, config)
    for old, new in renamed.items():
        logger.info("%r has the address that %r had, and keeps its history", new, old)
