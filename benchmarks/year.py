"""Whether a search stays true, quick and small for a year in which its user keeps changing it.

    python -m benchmarks.year [--days 365] [--seed 1] [--keep FOLDER] [-v]

The real `listings run` reads 600 rentals once a day, 80 of them new. `hunt/habits.py` says what
befalls the search, and `hunt/score.py` what counts as a true alert.
"""

import argparse
import tempfile
from pathlib import Path
from statistics import fmean

from benchmarks.hunt import year
from benchmarks.hunt.faults import describe, switches_at
from benchmarks.hunt.habits import QUIET_DAYS
from benchmarks.hunt.record import Kind
from benchmarks.hunt.score import score
from benchmarks.hunt.year import Year

_STOCK_TOLERANCE = 0.02


def figures(result: Year, days: int) -> dict[str, str]:
    judged = score(result.record, result.alerts)
    errors = [abs(ours / true - 1) for ours, true in result.stock.values()]
    # The day of the baseline is in neither week.
    first = fmean(result.cpu[day] for day in range(1, QUIET_DAYS))
    last = fmean(result.cpu[day] for day in range(days - QUIET_DAYS + 1, days))
    beside = fmean(result.newcomer_cpu[1:])
    arrivals = sum(outcome.event.kind is Kind.NEW for outcome in judged.outcomes)
    unseen = sum(not (outcome.is_observable or outcome.told_at) for outcome in judged.outcomes)
    return {
        "Adverts on offer, mean": f"{fmean(true for _, true in result.stock.values()):,.0f}",
        "Arrivals a day": f"{arrivals / days:.0f}",
        "Runs that ended, and killed ones": f"{len(result.stock)}, {result.kills}",
        "Requests a run": f"{result.requests / len(result.stock):,.0f}",
        "True alerts": f"{len(judged.true):,}",
        "… of which a digest only counted": f"{sum(not a.advert for a in judged.true):,}",
        "False alerts": f"{len(judged.false):,}",
        "Repeated alerts": f"{len(judged.repeated):,}",
        "Missed events": f"{len(judged.missed):,}",
        "Untold events that no run could have seen": f"{unseen:,}",
        "Messages about health": f"{sum(a.channel == 'health' for a in result.alerts)}",
        "Changes": f"{result.feeds.changes:,}",
        "… missing from the feeds": f"{result.feeds.missing:,}",
        "… in the feeds too often": f"{result.feeds.surplus:,}",
        "Prices missing from the history": f"{result.prices_lost:,}",
        "Days with the stock over 2% off": f"{sum(e > _STOCK_TOLERANCE for e in errors)}",
        "… the worst": f"{max(errors):.1%}",
        "CPU seconds of a run, first and last week": f"{first:.2f}, {last:.2f}",
        "… the last over the first": f"{last / first:.2f}",
        "… over a new project's first week, run in turn with it": f"{last / beside:.2f}",
        "Database": f"{result.database_bytes / 1e6:.1f} MB",
        "… for each advert": f"{result.database_bytes / result.listings:,.0f} bytes",
        "Log": f"{result.log_bytes / 1e6:.1f} MB",
    }


def print_faults(result: Year) -> None:
    for line in describe(result.record, score(result.record, result.alerts)):
        print(line)
    for alert in (alert for alert in result.alerts if alert.channel == "health"):
        print(f"{alert.at:%m-%d %H:%M} on /health: {' | '.join(alert.text.splitlines())}")
    for at, (ours, true) in result.stock.items():
        if abs(ours / true - 1) > _STOCK_TOLERANCE:
            print(f"{at:%m-%d %H:%M} [{switches_at(result.record, at)}] stock {ours}, not {true}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--days", type=int, default=365, help=f"at least {QUIET_DAYS}")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--site", default="schema.org", help="the reader, such as automatic")
    parser.add_argument("--keep", type=Path, help="a new folder for the project and its log")
    parser.add_argument("-v", "--verbose", action="store_true", help="list each fault")
    options = parser.parse_args()
    if options.days < QUIET_DAYS:
        parser.error(f"--days must be at least {QUIET_DAYS}")
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.keep or Path(scratch)).resolve()
        result = year.run(folder, options.seed, options.days, options.site)
    if options.verbose:
        print_faults(result)
    print("\n| | |\n|---|--:|")
    for name, value in figures(result, options.days).items():
        print(f"| {name} | {value} |")


if __name__ == "__main__":
    main()
