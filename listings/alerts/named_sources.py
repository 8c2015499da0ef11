"""A rule that names a source which sources.yaml does not have: a slip, or one that was deleted."""

import logging
from collections.abc import Iterator
from difflib import get_close_matches
from typing import NamedTuple

from listings.alerts.messages import Message
from listings.alerts.outbox import Outbox, label_of, recipients
from listings.alerts.queries import history
from listings.config.sources import SourcesFile
from listings.config.yaml_file.text import repeatable
from listings.phrases import right_name
from listings.store import known_sources, runs

logger = logging.getLogger(__name__)


class Deleted(NamedTuple):
    rule_index: int
    names: list[str]
    # With its line in sources.yaml.
    message: str


def deleted_sources(file: SourcesFile) -> Iterator[Deleted]:
    """Raises UserError for a slip."""
    ids = {source.id for source in file.sources}
    for index, rule in enumerate(file.alerts):
        # Without `sources:` they name spiders, and the add-on checks those.
        named = (rule.sources or ()) if rule.enabled and ids else ()
        if gone := [name for name in named if name not in ids and _was_deleted(file, index, name)]:
            names = " and ".join(repr(repeatable(name)) for name in gone)
            problem = f"names {names}, which is no longer a source. Remove it there."
            mistake = file.yaml.mistake(("alerts", index, "sources"), problem)
            yield Deleted(index, gone, str(mistake))


def tell_of_deleted_sources(file: SourcesFile, outbox: Outbox) -> None:
    """A rule that is left with none says so once, or its silence would look like a calm market."""
    for index, gone, warning in deleted_sources(file):
        logger.warning("%s", warning)
        if set(gone) == set(file.alerts[index].sources or ()):
            message = Message(
                f"No longer watched: {', '.join(gone)}",
                f"So {label_of(file.alerts[index], index)} has nothing left to tell you of. "
                "Name another source in it, or remove it from sources.yaml.",
            )
            readers = [r for r in recipients(outbox.rules) if r.rule_index == index]
            outbox.add(readers, f"unwatched {[(n, history.last_run_id(n)) for n in gone]}", message)


def _was_deleted(file: SourcesFile, index: int, name: str) -> bool:
    """A name that is not on record is a slip if it is like an id, or nothing has crawled yet."""
    if (is_known := name in known_sources.by_id()) or name in runs.spiders():
        return is_known
    ids = [source.id for source in file.sources]
    is_like_an_id = get_close_matches(name.lower(), [i.lower() for i in ids], cutoff=0.7)
    if is_like_an_id or not any(map(history.last_run_id, ids)):
        problem = f"names {repeatable(name)!r}, which is no source. {right_name(name, ids)}"
        raise file.yaml.mistake(("alerts", index, "sources"), problem)
    return True
