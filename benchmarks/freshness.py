"""How soon a schedule notices what happens on a simulated portal, and for how many requests.

    python benchmarks/freshness.py run standard fixed 960 1920
    python benchmarks/freshness.py run capped fixed matched
    python benchmarks/freshness.py report

`run` calls the real `listings run --due` every simulated half hour and saves each result. A
schedule is `fixed`, a number of requests a day, or `matched`: what the saved fixed run spent.
`report` makes the tables and the plot from the saved results that have the given conditions.
The terms are defined in fresh/score.py, and the markets in fresh/markets.py.
"""

import argparse
import json
import sys
import tempfile
from dataclasses import asdict, fields, replace
from pathlib import Path

from fresh.markets import MARKETS
from fresh.series import Series
from fresh.tables import Result, tables
from fresh.trial import Conditions, Trial

HERE = Path(__file__).resolve().parent
PLOT = HERE.parent / "docs" / "images" / "freshness.svg"


def run(options: argparse.Namespace, conditions: Conditions) -> None:
    truth = MARKETS[conditions.market].truth
    if isinstance(truth, Series) and not truth.path.exists():
        print(f"Skipped: the real series is not at {truth.path}.")
        return
    results, cache = [], options.results / "prepared"
    for schedule in options.schedules:
        trial = Trial(conditions, settings=dict(options.set), run_out=options.run_out)
        if schedule == "matched":
            spent = _fixed_result(options.results, conditions)["requests"]
            trial = replace(trial, budget=int(spent["mean"]), shares=spent["searches"])
        elif schedule != "fixed":
            trial = replace(trial, budget=int(schedule))
        path = _path(options.results, conditions, schedule, *map("=".join, options.set))
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            if options.keep:
                options.keep.mkdir(parents=True, exist_ok=True)
                folder = Path(tempfile.mkdtemp(prefix=f"{path.stem}-", dir=options.keep)).resolve()
                print(f"The project is in {folder}.", file=sys.stderr)
            results.append(trial.run(folder, cache, afresh=options.afresh and not results))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(results[-1], indent=1))
    print(tables(results))


def report(options: argparse.Namespace, conditions: Conditions) -> None:
    saved = [json.loads(path.read_text()) for path in sorted(options.results.glob("*.json"))]
    saved.sort(key=lambda result: result["budget"] or 0)
    results = [
        result
        for market in MARKETS
        for result in saved
        if result["conditions"] == asdict(replace(conditions, market=market))
    ]
    if not results:
        sys.exit(f"{options.results} holds no result with these conditions. Use `run` first.")
    print(tables(results))
    drawn = [r for r in results if r["conditions"] == asdict(conditions) and not r["settings"]]
    # A quick look must not replace the published picture.
    path = options.plot or (PLOT if conditions == Conditions("standard") else None)
    if drawn and path:
        # Only this needs the `benchmarks` extra.
        from fresh.plot import plot

        plot(drawn, path)
        print(f"Wrote {path}.", file=sys.stderr)


def _path(folder: Path, conditions: Conditions, *schedule: str) -> Path:
    usual = asdict(Conditions(conditions.market))
    unusual = [f"{name}={v}" for name, v in asdict(conditions).items() if v != usual[name]]
    name = "-".join((conditions.market, *schedule, *unusual)).replace("/", "_")
    return folder / f"{name}.json"


def _fixed_result(folder: Path, conditions: Conditions) -> Result:
    path = _path(folder, conditions, "fixed")
    if not path.exists():
        sys.exit("`matched` needs the result of `fixed` under the same conditions. Run that first.")
    return json.loads(path.read_text())


def _schedule(text: str) -> str:
    if text in ("fixed", "matched") or (text.isdecimal() and int(text)):
        return text
    raise argparse.ArgumentTypeError("write fixed, matched or a number of requests a day")


def _setting(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError("write NAME=VALUE")
    return name, value


def _parser() -> argparse.ArgumentParser:
    usual, shared = Conditions("standard"), argparse.ArgumentParser(add_help=False)
    add = shared.add_argument
    add("--scale", type=float, default=usual.scale, help="of the market's size, for a quick look")
    add("--seed", type=int, default=usual.seed)
    add("--warm-up", type=int, default=usual.warm_up, metavar="DAYS", help="not measured")
    add("--days", type=int, default=usual.days, help="measured")
    add("--cold", action="store_true", help="start from an empty database")
    add("--results", type=Path, default=HERE / "results", metavar="FOLDER")
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    commands = parser.add_subparsers(required=True)

    running = commands.add_parser("run", parents=[shared])
    running.set_defaults(command=run)
    add = running.add_argument
    add("market", choices=MARKETS)
    add("schedules", nargs="+", type=_schedule)
    add("--run-out", type=float, metavar="DAYS", help="the longest, instead of the market's own")
    add("--afresh", action="store_true", help="prepare the starting database again")
    add("--keep", type=Path, metavar="FOLDER", help="keep each run's database and log in here")
    add("-s", "--set", type=_setting, action="append", default=[], metavar="NAME=VALUE")

    reporting = commands.add_parser("report", parents=[shared])
    reporting.set_defaults(command=report)
    add = reporting.add_argument
    add("--market", choices=MARKETS, default=usual.market, help="the one to plot")
    add("--plot", type=Path, metavar="FILE")
    return parser


def main() -> None:
    parser = _parser()
    options = parser.parse_args()
    if options.scale <= 0 or options.days < 1 or options.warm_up < 0:
        parser.error("--scale and --days must be above 0, and --warm-up not below it")
    options.command(options, Conditions(*(getattr(options, f.name) for f in fields(Conditions))))


if __name__ == "__main__":
    main()
