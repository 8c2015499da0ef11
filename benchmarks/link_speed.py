"""How long it takes to link one new advert, among few and among many stored ones.

    python -m benchmarks.link_speed [--listings 100000] [--probes 300]

The adverts are those of `benchmarks.linking`, in four towns of 16 districts in all. They are stored
and indexed as a baseline whose cards show everything. Then adverts that were held back arrive one
at a time: half are twins or relistings of stored ones, and half are strangers. Linking is timed
once the advert's page is stored: indexing it, finding and weighing candidates, and committing.
"""

import argparse
from collections import defaultdict
from dataclasses import dataclass
from datetime import timedelta
from random import Random
from statistics import median, quantiles
from time import perf_counter, process_time

from peewee import chunked

from benchmarks.links import mix, portals
from benchmarks.links.market import simulate
from benchmarks.links.model import Posting
from benchmarks.links.pipeline import detail_page, scratch_database
from benchmarks.links.watch import START, Watch
from listings.linking.queries import properties
from listings.pipelines.context import Context, PropertyRecord
from listings.pipelines.find_links import Linker
from listings.store.database import transaction

BASELINE = 1000
MOST_PROBES = 400
DAY = mix.DAYS + 8


@dataclass(frozen=True)
class Timing:
    """In milliseconds."""

    is_twin: bool
    is_linked: bool
    elapsed: float
    cpu: float


@dataclass(frozen=True)
class Unlinked(PropertyRecord):
    """A page whose advert is left for the benchmark to link."""

    page: PropertyRecord

    def store(self, context: Context) -> None:
        self.page.store(context)
        context.to_link.clear()


def choose(stored: int, probes: int) -> tuple[list[Posting], list[Posting]]:
    """The adverts to store, and those to hold back."""
    by_flat = defaultdict(list)
    for posting in simulate(1, stored + 2 * probes):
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


def fill(watch: Watch, postings: list[Posting]) -> None:
    for batch in chunked(postings, 5000):
        by_source = defaultdict(list)
        for posting in batch:
            by_source[portals.source_of(posting)].append(posting)
        for found in by_source.values():
            with watch.visit(found[0], found[0].posted) as visit:
                visit.show([portals.detail(p, p.posted) for p in found], is_baseline=True)


def time_one(watch: Watch, posting: Posting, is_twin: bool) -> Timing:
    page = portals.detail(posting, DAY)
    with watch.visit(posting, DAY) as visit:
        [listing_id] = visit.show([portals.card(posting, page)])
        visit.commit(Unlinked(detail_page(listing_id, page)))
    start, cpu = perf_counter(), process_time()
    with transaction():
        linker = Linker.of(listing_id)
        linker.index()
        linker.link(START + timedelta(days=DAY))
    elapsed, cpu = perf_counter() - start, process_time() - cpu
    return Timing(is_twin, len(properties.advert_ids(listing_id)) > 1, 1000 * elapsed, 1000 * cpu)


def measure(stored: int, probes: int) -> list[Timing]:
    with scratch_database() as config:
        watch = Watch(config, every_days=1)
        postings, held_back = choose(stored, probes)
        start = perf_counter()
        fill(watch, postings)
        print(f"{len(postings):,} stored, in {perf_counter() - start:.0f} s")
        known = {posting.flat.id for posting in postings}
        timings = [time_one(watch, posting, posting.flat.id in known) for posting in held_back]
    for label, is_twin in (("twins", True), ("strangers", False)):
        some = [timing for timing in timings if timing.is_twin is is_twin]
        print_row(f"{len(some)} {label}, {sum(t.is_linked for t in some)} linked", some)
    print_row("all", timings)
    return timings


def figures(timings: list[Timing]) -> dict[str, float]:
    elapsed = [timing.elapsed for timing in timings]
    return {
        "median": median(elapsed),
        "p95": quantiles(elapsed, n=20, method="inclusive")[-1],
        "worst": max(elapsed),
        "median CPU": median(timing.cpu for timing in timings),
        "p95 CPU": quantiles([timing.cpu for timing in timings], n=20, method="inclusive")[-1],
    }


def print_row(label: str, timings: list[Timing]) -> None:
    print(f"  {label:<28}" + ", ".join(f"{k} {ms:.1f} ms" for k, ms in figures(timings).items()))


def main() -> None:
    parser = argparse.ArgumentParser(description="The time to link one new advert.")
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
