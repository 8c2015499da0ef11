"""How long one new advert takes to commit, linking included, among few and many stored ones.

    python -m benchmarks.link_speed [--listings 100000] [--probes 300]

The adverts are those of `benchmarks.linking`, in four towns of 16 districts in all. The database
is filled through the real pipeline by weekly sweeps, with large pages. Then adverts that were held
back arrive one at a time: half are twins or relistings of stored ones, and half are strangers. The
time is that of two whole transactions, the card's and the detail page's, so it is an upper bound
for linking. The baseline is the same among 1,000 stored adverts, in the same run.
"""

import argparse
from collections import defaultdict
from dataclasses import dataclass
from random import Random
from statistics import median, quantiles
from time import perf_counter, process_time

from benchmarks.links import mix, portals
from benchmarks.links.market import simulate
from benchmarks.links.model import Posting
from benchmarks.links.pipeline import detail_page, scratch_database
from benchmarks.links.watch import Watch
from listings.feeds.records import listing_records

BASELINE = 1000
MOST_PROBES = 400
DAY = mix.DAYS + 8


@dataclass(frozen=True)
class Timing:
    """In milliseconds."""

    is_twin: bool
    card: float
    both: float
    cpu: float


def choose(watch: Watch, stored: int, probes: int) -> tuple[list[Posting], list[Posting]]:
    """The adverts to store, and those to hold back."""
    by_flat = defaultdict(list)
    for posting in filter(watch.is_ever_seen, simulate(1, stored + 2 * probes)):
        by_flat[posting.flat.id].append(posting)
    groups, dice = list(by_flat.values()), Random(1)
    dice.shuffle(groups)
    twins = [group for group in groups if len(group) > 1][: probes // 2]
    strangers = [group for group in groups if len(group) == 1][: probes - len(twins)]
    held_back = [group.pop() for group in twins + strangers]
    dice.shuffle(held_back)
    needed = {posting.flat.id for posting in held_back}
    rest = sorted((p for group in groups for p in group), key=lambda p: p.flat.id not in needed)
    return sorted(rest[:stored], key=lambda posting: posting.posted), held_back


def time_one(watch: Watch, posting: Posting, day: float, is_twin: bool) -> tuple[int, Timing]:
    page = portals.detail(posting, day)
    card = portals.card(posting, page)
    with watch.visit(posting, day) as visit:
        start, cpu = perf_counter(), process_time()
        [listing_id] = visit.show([card])
        shown = perf_counter()
        visit.commit(detail_page(listing_id, page))
        seconds = (shown - start, perf_counter() - start, process_time() - cpu)
    return listing_id, Timing(is_twin, *(1000 * each for each in seconds))


def measure(stored: int, probes: int) -> list[Timing]:
    with scratch_database() as config:
        watch = Watch(config, every_days=7, in_bulk=True)
        postings, held_back = choose(watch, stored, probes)
        start = perf_counter()
        watch.follow(postings)
        print(f"{len(watch.seen):,} stored, in {perf_counter() - start:.0f} s")
        known = {posting.flat.id: listing_id for listing_id, (posting, _) in watch.seen.items()}
        timings, linked = [], 0
        for turn, posting in enumerate(held_back):
            earlier = known.get(posting.flat.id)
            listing_id, timing = time_one(watch, posting, DAY + turn / 2000, earlier is not None)
            timings.append(timing)
            if earlier:
                one, other = (r["property_id"] for r in listing_records([earlier, listing_id]))
                linked += one is not None and one == other
    twins = [timing for timing in timings if timing.is_twin]
    print_row(f"{len(twins)} twins, {linked} linked", twins)
    print_row(f"{len(timings) - len(twins)} strangers", [t for t in timings if not t.is_twin])
    print_row("all", timings)
    return timings


def figures(timings: list[Timing]) -> dict[str, float]:
    both = [timing.both for timing in timings]
    return {
        "median": median(both),
        "p95": quantiles(both, n=20, method="inclusive")[-1],
        "worst": max(both),
        "card's median": median(timing.card for timing in timings),
        "median CPU": median(timing.cpu for timing in timings),
    }


def print_row(label: str, timings: list[Timing]) -> None:
    print(f"  {label:<24}" + ", ".join(f"{k} {ms:.1f} ms" for k, ms in figures(timings).items()))


def main() -> None:
    parser = argparse.ArgumentParser(description="The time to commit and link one new advert.")
    parser.add_argument("--listings", type=int, default=100_000)
    parser.add_argument("--probes", type=int, default=300)
    options = parser.parse_args()
    if options.listings < BASELINE or not 10 <= options.probes <= MOST_PROBES:
        parser.error(f"--listings must be at least {BASELINE}, and --probes 10 to {MOST_PROBES}")
    few, many = (figures(measure(n, options.probes)) for n in (BASELINE, options.listings))
    ratios = ", ".join(f"{name} {many[name] / few[name]:.2f}×" for name in few)
    print(f"{options.listings:,} against {BASELINE:,}: {ratios}")


if __name__ == "__main__":
    main()
