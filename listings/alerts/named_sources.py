"""A rule that names a source which sources.yaml does not have: a slip, or a former source."""

import logging
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from listings.alerts.messages import Message
from listings.alerts.outbox import Outbox, label_of, recipients
from listings.alerts.queries import history
from listings.config.alert_rules import AlertRule
from listings.config.sources import SourcesFile
from listings.config.yaml_file.text import repeatable
from listings.errors import UserError
from listings.phrases import right_name
from listings.store import known_sources, runs

logger = logging.getLogger(__name__)


class Outdated(NamedTuple):
    rule_index: int
    # With its line in sources.yaml.
    warning: str
    is_left_with_none: bool


def follow_renames(rules: Sequence[AlertRule]) -> None:
    """A rule goes on with a source whose id was changed by hand."""
    if any(rule.sources for rule in rules) and (renamed := known_sources.by_former_id()):
        for rule in rules:
            rule.source_ids.update(renamed[old] for old in rule.sources or () if old in renamed)


def outdated_names(file: SourcesFile) -> Iterator[Outdated]:
    """Raises UserError for a slip."""
    follow_renames(file.alerts)
    ids = {source.id for source in file.sources}
    for index, rule in enumerate(file.alerts):
        # Without `sources:` they name spiders, and the add-on checks those.
        for name in (rule.sources or ()) if rule.enabled and ids else ():
            if name in ids or name in runs.spiders():
                continue
            if (new := known_sources.by_former_id().get(name)) in ids:
                problem = f"which is now called {new!r}. Change it there."
            elif new or name in known_sources.by_id():
                problem = "which is no longer a source. Remove it there."
            else:
                raise _mistake(file, index, name, f"which is no source. {right_name(name, ids)}")
            is_left_with_none = rule.source_ids.isdisjoint({*ids, *runs.spiders()})
            yield Outdated(index, str(_mistake(file, index, name, problem)), is_left_with_none)


def tell_of_outdated_names(file: SourcesFile, outbox: Outbox) -> None:
    """A rule that is left with none says so once, or its silence would look like a calm market."""
    for index, warning, is_left_with_none in outdated_names(file):
        logger.warning("%s", warning)
        if is_left_with_none:
            rule = file.alerts[index]
            gone = sorted(rule.source_ids)
            message = Message(
                f"No longer watched: {', '.join(gone)}",
                f"So {label_of(rule, index)} has nothing left to tell you of. "
                "Name another source in it, or remove it from sources.yaml.",
            )
            readers = [r for r in recipients(outbox.rules) if r.rule_index == index]
            outbox.add(readers, f"unwatched {list(map(history.last_run_id, gone))}", message)


def _mistake(file: SourcesFile, index: int, name: str, problem: str) -> UserError:
    return file.yaml.mistake(("alerts", index, "sources"), f"names {repeatable(name)!r}, {problem}")
