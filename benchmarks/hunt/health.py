"""Judges the messages about health by the month's episodes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from benchmarks.hunt.receiver import Alert
from benchmarks.hunt.troubles import Episode
from benchmarks.hunt.world import HOUR

# How many messages each may cause. Anything else is a blip, or no trouble of the user's.
_ALLOWED = {"block": 2, "offline for a night": 1, "move": 1}
# A broken source is tried again after six hours at most.
_AFTERWARDS = 8 * HOUR


@dataclass
class HealthScore:
    true: list[Alert] = field(default_factory=list)
    false: list[Alert] = field(default_factory=list)
    # Blocks of at least six hours that nothing told of.
    missed: list[Episode] = field(default_factory=list)


def score_health(episodes: Sequence[Episode], alerts: Iterable[Alert]) -> HealthScore:
    score, left = HealthScore(), {e: _ALLOWED[e.name] for e in episodes if e.name in _ALLOWED}
    for alert in (alert for alert in alerts if alert.channel == "health"):
        causes = [e for e in left if left[e] and e.start <= alert.at <= e.end + _AFTERWARDS]
        if cause := min(causes, key=lambda e: e.name != "block", default=None):
            left[cause] -= 1
        (score.true if cause else score.false).append(alert)
    score.missed = [
        episode
        for episode, unused in left.items()
        if episode.name == "block" and unused == _ALLOWED["block"]
        if episode.end - episode.start >= 6 * HOUR
    ]
    return score
