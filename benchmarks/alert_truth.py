"""Whether every alert is true and none is missed, on a portal that misleads as real ones do.

    python -m benchmarks.alert_truth [--seeds 1 2 3 4 5] [--days 30] [--only TROUBLE ...] [-v]

Each seed's market is watched twice by the real `listings run --due`: with the troubles of
`hunt/troubles.py` on at random, and calm. `hunt/score.py` says what counts as true.
"""

import argparse
import tempfile
from collections.abc import Sequence
from datetime import timedelta
from pathlib import Path
from statistics import fmean

from benchmarks.hunt import month, troubles
from benchmarks.hunt.faults import describe, switches_at
from benchmarks.hunt.health import score_health
from benchmarks.hunt.month import Month
from benchmarks.hunt.record import Kind
from benchmarks.hunt.score import Outcome, score

_GROUPS = {
    "new flats": (Kind.NEW,),
    "prices": (Kind.CUT_IN, Kind.CUT, Kind.RISE),
    "removals": (Kind.REMOVAL,),
    "all": tuple(Kind),
}


def figures(months: Sequence[Month]) -> dict[str, float]:
    scores = [score(m.record, m.alerts) for m in months]
    health = [score_health(m.episodes, m.alerts) for m in months]
    outcomes = [outcome for s in scores for outcome in s.outcomes]
    observable = [outcome for outcome in outcomes if outcome.is_observable]
    found = {
        "True alerts": sum(len(s.true) for s in scores),
        "… of which a digest only counted": sum(not a.advert for s in scores for a in s.true),
        "False alerts": sum(len(s.false) for s in scores),
        "Repeated alerts": sum(len(s.repeated) for s in scores),
        "Events": len(outcomes),
        "… told, %": 100 * fmean(bool(outcome.told_at) for outcome in outcomes),
        "Observable events": len(observable),
        "… missed": sum(len(s.missed) for s in scores),
        "… told of those, %": 100 * fmean(bool(outcome.told_at) for outcome in observable),
        "True messages about health": sum(len(h.true) for h in health),
        "False ones": sum(len(h.false) for h in health),
        "Blocks not told": sum(len(h.missed) for h in health),
    }
    for name, kinds in _GROUPS.items():
        told = [
            outcome for outcome in observable if outcome.told_at and outcome.event.kind in kinds
        ]
        found[f"Mean delay in hours, {name}"] = _mean([outcome.delay for outcome in told])
        found[f"… without the time out of sight, {name}"] = _mean(list(map(_own_delay, told)))
    found["Requests"] = sum(m.requests for m in months)
    found["CPU seconds"] = round(sum(m.cpu_seconds for m in months))
    return found


def _own_delay(outcome: Outcome) -> float:
    return max(outcome.delay - outcome.hours_hidden, 0)


def _mean(values: Sequence[float]) -> float:
    return fmean(values) if values else 0.0


def print_table(troubled: Sequence[Month], calm: Sequence[Month]) -> None:
    print("| | Troubled | Calm | Ratio |\n|---|--:|--:|--:|")
    usual = figures(calm) if calm else {}
    for name, value in figures(troubled).items():
        other = usual.get(name)
        cells = [f"{v:,.2f}" if isinstance(v, float) else f"{v:,}" for v in (value, other or 0)]
        has_ratio = other and any(word in name for word in ("delay", "sight", "Requests"))
        ratio = f"{value / other:.2f}" if other and has_ratio else ""
        print(f"| {name} | {cells[0]} | {cells[1] if calm else ''} | {ratio} |")


def print_faults(title: str, result: Month) -> None:
    print(f"\n{title}")
    for episode in sorted(result.episodes, key=lambda episode: episode.start):
        print(f"{episode.start:%m-%d %H:%M} to {episode.end:%m-%d %H:%M}: {episode.name}")
    for line in describe(result.record, score(result.record, result.alerts)):
        print(line)
    health = score_health(result.episodes, result.alerts)
    for alert in health.false:
        text, switches = " | ".join(alert.text.splitlines()), switches_at(result.record, alert.at)
        print(f"{alert.at:%m-%d %H:%M} [{switches}] false on /health: {text}")
    for episode in health.missed:
        print(f"{episode.start:%m-%d %H:%M} missed: {episode.name}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3, 4, 5])
    parser.add_argument("--days", type=int, default=30)
    parser.add_argument("--tick", type=int, default=180, help="minutes between two runs")
    parser.add_argument("--only", nargs="+", choices=troubles.TROUBLES, metavar="TROUBLE")
    parser.add_argument("--second-site", action="store_true", help="also watch a quiet site")
    parser.add_argument("--no-calm", action="store_true", help="leave out the calm months")
    parser.add_argument("--keep", type=Path, help="a new folder for the projects and their logs")
    parser.add_argument("-v", "--verbose", action="store_true", help="list each fault")
    options = parser.parse_args()
    tick, months = timedelta(minutes=options.tick), {"troubled": [], "calm": []}
    with tempfile.TemporaryDirectory() as scratch:
        for seed in options.seeds:
            plans = {
                "troubled": troubles.plan(
                    seed, options.days, tick, options.only or troubles.TROUBLES
                )
            } | ({} if options.no_calm else {"calm": []})
            for name, episodes in plans.items():
                folder = (options.keep or Path(scratch)).resolve() / f"{name}-{seed}"
                result = month.run(
                    folder, seed, options.days, tick, episodes, has_second_site=options.second_site
                )
                months[name].append(result)
                if options.verbose:
                    print_faults(f"Seed {seed}, {name}", result)
    print()
    print_table(months["troubled"], months["calm"])


if __name__ == "__main__":
    main()
