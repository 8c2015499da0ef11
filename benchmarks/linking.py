"""How well adverts of one property are linked, in a simulated market.

    python -m benchmarks.linking [--seed N ...] [--properties 2000] [--show N]

Flats in four towns are advertised on three portals, in German, Bulgarian and English, for 100
days. `links/mix.py` states the mix of relistings, twins and look-alikes. Every search is swept
twice a day, and its cards, detail pages and removals go through the real pipeline. The score is
taken at the end, over all pairs of adverts. Nothing is left out for being impossible to tell.
LISTINGS_* settings in the environment apply, except those that name a database.
"""

import argparse
from collections import Counter
from random import Random

from benchmarks.links.market import simulate
from benchmarks.links.pipeline import scratch_database
from benchmarks.links.score import Comparison, Score
from benchmarks.links.side_by_side import print_pair
from benchmarks.links.watch import Watch
from listings.feeds.records import change_records, listing_records


def run(seed: int, properties: int, show: int) -> Score:
    with scratch_database() as config:
        watch = Watch(config, every_days=0.5)
        watch.follow(simulate(seed, properties))
        comparison = Comparison(
            watch.seen,
            {record["id"]: record["property_id"] for record in listing_records()},
            [change["listing_id"] for change in change_records() if change["kind"] == "relisted"],
        )
        for word, pairs in (("Wrong", comparison.wrong), ("Missed", comparison.missed)):
            for pair in Random(seed).sample(pairs, min(show, len(pairs))):
                print_pair(f"{word}: {comparison.kind(pair)}", *pair)
    score = comparison.score()
    flats = {posting.flat.id for posting, _ in watch.seen.values()}
    print(
        f"Seed {seed}: {len(watch.seen):,} adverts of {len(flats):,} properties seen; "
        + summary(score.true_pairs, score.found_pairs, score.wrong_pairs)
    )
    return score


def share(part: int, whole: int) -> str:
    return f"{part / whole:.1%} ({part:,} of {whole:,})" if whole else "n/a (0 of 0)"


def summary(true: Counter[str], found: Counter[str], wrong: Counter[str]) -> str:
    right = found.total()
    return f"precision {share(right, right + wrong.total())}, recall {share(right, true.total())}"


def report(title: str, true: Counter[str], found: Counter[str], wrong: Counter[str]) -> None:
    print(f"\n{title}: {summary(true, found, wrong)}")
    for kind in sorted(true):
        print(f"  found  {kind:<54}{share(found[kind], true[kind])}")
    for kind, number in wrong.most_common():
        print(f"  wrong  {kind:<54}{number:,}")


def main() -> None:
    parser = argparse.ArgumentParser(description="Linking, scored on a simulated market.")
    parser.add_argument("--seed", type=int, nargs="+", action="extend", help="default: 1")
    parser.add_argument("--properties", type=int, default=2000)
    parser.add_argument("--show", type=int, default=0, help="print so many wrong and missed pairs")
    options = parser.parse_args()
    if options.properties < 1 or options.show < 0:
        parser.error("--properties must be at least 1, and --show at least 0")
    total = Score()
    for seed in options.seed or [1]:
        total.add(run(seed, options.properties, options.show))
    report("Pairs", total.true_pairs, total.found_pairs, total.wrong_pairs)
    report("`relisted` changes", total.returns, total.found_returns, total.wrong_returns)


if __name__ == "__main__":
    main()
