"""Listing each wrong or missed alert, with what led up to it."""

from bisect import bisect_right
from collections.abc import Iterator
from datetime import datetime

from benchmarks.hunt.record import Record
from benchmarks.hunt.score import Score


def describe(record: Record, score: Score) -> Iterator[str]:
    faults = [
        (alert.at, f"{verdict} on /{alert.channel}: {' | '.join(alert.text.splitlines())}", flat)
        for verdict, alerts in (("false", score.false), ("repeated", score.repeated))
        for alert in alerts
        for flat in [record.flats.get(alert.advert or "")]
    ]
    for event in (outcome.event for outcome in score.missed):
        faults.append((event.at, f"missed {event.kind}: {event.flat} at {event.rent}", event.flat))
    stories: dict[str | None, list[str]] = {flat: [] for *_, flat in faults}
    for event in record.events:
        if event.flat in stories:
            stories[event.flat].append(f"{event.at:%m-%d %H:%M} {event.kind} {event.rent}")
    for at, fault, flat in sorted(faults, key=lambda fault: fault[0]):
        yield f"{at:%m-%d %H:%M} [{switches_at(record, at)}] {fault}"
        if stories[flat]:
            yield f"            its events: {', '.join(stories[flat])}"


def switches_at(record: Record, at: datetime) -> str:
    """Those of the ticks on both sides of it."""
    index = bisect_right(record.ticks, at, key=lambda tick: tick.at)
    ticks = record.ticks[max(index - 1, 0) : index + (record.ticks[index - 1].at != at)]
    return ", ".join(sorted({name for tick in ticks for name in tick.switches}))
