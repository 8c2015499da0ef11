"""Whether visits shared out by change rate find changes sooner than uniform ones. No spiders run.

    python benchmarks/visit_shares.py [--seeds 3]

On the markets of the freshness benchmark, every policy gets the same number of visits:

- to result pages, whose cards show price changes and edits. The listings drift across the pages,
  and all policies but the walk are told where each is now, which flatters them;
- to adverts' pages, for edits that no card shows. A new listing's page, and that of one whose card
  shows another price, is read as well, at no cost to any policy.

The crawler starts without history. The figures are for the changes of the first 5, 30 and 120 days,
which are followed for 60 more. A change whose listing went first has no delay, so the share that
was found stands beside the delays.
"""

import argparse
from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import fmean

import numpy as np
from fresh import shares
from fresh.model import Model
from fresh.score import spread
from fresh.tables import markdown
from fresh.timeline import DAY, OPENING, Kind, Timeline
from numpy.typing import NDArray

Indices = NDArray[np.intp]
# For each change: its day, and its delay in hours unless it was never found.
Findings = list[tuple[float, float | None]]

SPANS = (5, 30, 120)
RUN_OUT_DAYS = 60


@dataclass(frozen=True)
class Search:
    title: str
    model: Model
    sought: tuple[Kind, ...]
    page_size: int
    steps_a_day: int


@dataclass(frozen=True)
class Policy:
    name: str
    # None walks through the pages in turn.
    estimate: shares.Estimator | None
    share: shares.Sharing = shares.lambda_crawl


SEARCHES = (
    Search("Result pages", Model(), (Kind.PRICE, Kind.EDIT), 30, 24),
    Search("Adverts' pages", Model(), (Kind.EDIT,), 1, 4),
    Search(
        "Adverts' pages, where price changes say nothing about edits",
        *(Model(has_linked_habits=False), (Kind.EDIT,), 1, 4),
    ),
)
WALK = Policy("Uniform: a walk", None)
POLICIES = (
    Policy("Uniform: longest unseen first", shares.equal),
    Policy("LambdaCrawl, Cho and Garcia-Molina", shares.cho),
    Policy("LambdaCrawl, all changes", shares.all_changes),
    Policy("LambdaCrawl, unchanged spell", shares.quiet_spell),
    Policy("Square root, all changes", shares.all_changes, shares.square_root),
    Policy("LambdaCrawl, true rates", shares.true_rates),
    Policy("Square root, true rates", shares.true_rates, shares.square_root),
)


class Truth:
    """A timeline as arrays, oldest listing first, with times in days."""

    def __init__(self, timeline: Timeline, sought: tuple[Kind, ...]) -> None:
        index = {name: number for number, name in enumerate(timeline.flats)}
        self.born, self.gone = np.zeros(len(index)), np.full(len(index), np.inf)
        self.rates = np.array([sum(timeline.rates[n, kind] for kind in sought) for n in index])
        self.sought: list[tuple[float, int]] = []
        self.on_cards: list[tuple[float, int]] = []
        for event in timeline.events:
            day, listing = (event.at - OPENING) / DAY, index[event.id]
            if event.kind is Kind.NEW:
                self.born[listing] = day
            elif event.kind is Kind.REMOVAL:
                self.gone[listing] = day
            else:
                (self.sought if event.kind in sought else self.on_cards).append((day, listing))


class Crawler:
    def __init__(self, truth: Truth, search: Search, policy: Policy, visits_a_day: int) -> None:
        self._truth, self._search, self._policy = truth, search, policy
        self._visits_a_day, self._next_page = visits_a_day, 0
        self._visits, self._hits, self._changes = np.zeros((3, len(truth.born)))
        self._seen_at, self._changed_at = truth.born.copy(), truth.born.copy()
        # As a uniform round would have left them.
        first = int((truth.born == 0).sum())
        self._seen_at[:first] = np.linspace(0, -first / search.page_size / visits_a_day, first)
        self._unfound: dict[int, list[float]] = defaultdict(list)
        self._findings: Findings = []

    def run(self, days: int) -> Findings:
        truth, steps = self._truth, self._search.steps_a_day
        sought, on_cards = deque(truth.sought), deque(truth.on_cards)
        for step in range(1, days * steps + 1):
            now = step / steps
            for day, listing in _until(sought, now):
                self._unfound[listing].append(day)
            if repriced := [i for _, i in _until(on_cards, now) if truth.gone[i] > now]:
                self._changes[repriced] += 1
                self._changed_at[repriced] = now
                self._visit(np.array(repriced), now)
            live = np.flatnonzero((truth.born <= now) & (now < truth.gone))[::-1]
            count = self._visits_a_day * step // steps - self._visits_a_day * (step - 1) // steps
            self._visit(self._choose(live, count, now), now)
        return self._findings + [(day, None) for left in self._unfound.values() for day in left]

    def _choose(self, live: Indices, count: int, now: float) -> Indices:
        size, policy = self._search.page_size, self._policy
        starts = np.arange(0, len(live), size)
        if policy.estimate is None:
            pages = (self._next_page + np.arange(count)) % len(starts)
            self._next_page = pages[-1] + 1
        else:
            rates = np.add.reduceat(policy.estimate(self._history(live, now)), starts)
            # A page's listings were last seen at different times. Delay grows with the square.
            waits = np.sqrt(np.add.reduceat((now - self._seen_at[live]) ** 2, starts))
            overdue = policy.share(rates, self._visits_a_day) * waits
            pages = np.argpartition(overdue, -count)[-count:]
        places = (starts[pages, None] + np.arange(size)).ravel()
        return live[places[places < len(live)]]

    def _history(self, live: Indices, now: float) -> shares.History:
        return shares.History(
            watched=now - self._truth.born[live],
            visits=self._visits[live],
            hits=self._hits[live],
            changes=self._changes[live],
            quiet=now - self._changed_at[live],
            true_rates=self._truth.rates[live],
        )

    def _visit(self, listings: Indices, now: float) -> None:
        self._visits[listings] += 1
        self._seen_at[listings] = now
        for listing in listings.tolist():
            if days := self._unfound.pop(listing, None):
                self._findings += [(day, (now - day) * 24) for day in days]
                self._hits[listing] += 1
                self._changes[listing] += 1
                self._changed_at[listing] = now


def _until(events: deque[tuple[float, int]], now: float) -> Iterator[tuple[float, int]]:
    while events and events[0][0] <= now:
        yield events.popleft()


def _cell(runs: list[Findings], uniform: list[Findings], span: int) -> str:
    def delays(findings: Findings) -> list[float]:
        return [delay for day, delay in findings if day < span and delay is not None]

    pooled = spread([delay for run in runs for delay in delays(run)])
    found = pooled["count"] / sum(day < span for run in runs for day, _ in run)
    cell = f"{pooled['mean']:.1f} ({pooled['p95']:.1f}), {found:.0%}"
    if runs is uniform:
        return cell
    gains = [fmean(delays(a)) / fmean(delays(b)) - 1 for a, b in zip(runs, uniform, strict=True)]
    return f"{cell}; {min(gains):+.0%} to {max(gains):+.0%}"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--visits", type=int, default=600, help="a day")
    options = parser.parse_args()
    if options.seeds < 1 or not 24 <= options.visits <= 4800:
        parser.error("--seeds must be at least 1, and --visits from 24 to 4800")
    days = max(SPANS) + RUN_OUT_DAYS
    print(
        "Mean delay in hours (95th percentile), the share found; "
        "the mean against the first row's, from the best seed to the worst."
    )
    for search in SEARCHES:
        policies = (WALK, *POLICIES) if search.page_size > 1 else POLICIES
        runs: dict[str, list[Findings]] = defaultdict(list)
        for seed in range(1, options.seeds + 1):
            truth = Truth(search.model.timeline(seed, OPENING + days * DAY), search.sought)
            for policy in policies:
                runs[policy.name].append(Crawler(truth, search, policy, options.visits).run(days))
        uniform = runs[policies[0].name]
        rows = [(name, *(_cell(own, uniform, s) for s in SPANS)) for name, own in runs.items()]
        print(f"\n{search.title}, {options.visits} visits a day:\n")
        print(markdown(("Policy", *(f"{span} days" for span in SPANS)), rows))


if __name__ == "__main__":
    main()
