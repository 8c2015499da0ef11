"""Ways to estimate change rates, and to share out visits by them. Times are in days."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.float64]

# The site's mean rate weighs as much as this many changes of the listing's own.
_PRIOR_CHANGES = 0.5


@dataclass(frozen=True)
class History:
    """What a crawler has for each live listing, and the true rates, which it has not."""

    watched: Numbers
    visits: Numbers
    # The visits that found a change of the kind that they look for.
    hits: Numbers
    # Of any kind, with the price changes seen on cards.
    changes: Numbers
    # Since the last change of any kind: what `consecutive_unchanged` counts in visits.
    quiet: Numbers
    true_rates: Numbers


Estimator = Callable[[History], Numbers]
Sharing = Callable[[Numbers, float], Numbers]


def equal(history: History) -> Numbers:
    return np.ones_like(history.watched)


def cho(history: History) -> Numbers:
    """Cho and Garcia-Molina's estimator, which allows for several changes between two visits."""
    visits = history.visits
    changes = -visits * np.log((visits - history.hits + 0.5) / (visits + 0.5))
    return _with_prior(changes, history.watched, _site_rate(changes, history))


def all_changes(history: History) -> Numbers:
    return _with_prior(history.changes, history.watched, _site_rate(history.changes, history))


def quiet_spell(history: History) -> Numbers:
    site_rate = _site_rate(history.changes, history)
    return _with_prior(np.minimum(history.changes, 1), history.quiet, site_rate)


def true_rates(history: History) -> Numbers:
    return history.true_rates


def lambda_crawl(rates: Numbers, visits: float) -> Numbers:
    """Kolobov et al. (2019), for equal importance and changes that show only on a visit.

    The visit rates are (sqrt(rate² + 4 rate / λ) - rate) / 2, with the λ that spends all visits.
    """
    # Newton's method for 1 / λ, from below. The sum is concave in it, so no step overshoots.
    inverse = (visits / np.sqrt(rates).sum()) ** 2
    while True:
        root = np.sqrt(rates**2 + 4 * rates * inverse)
        shares = (root - rates) / 2
        if (unspent := visits - shares.sum()) < visits / 1000:
            return shares
        inverse += unspent / (rates / root).sum()


def square_root(rates: Numbers, visits: float) -> Numbers:
    """The shares with the least mean delay for each change, the sum of rate / (2 share)."""
    roots = np.sqrt(rates)
    return roots * visits / roots.sum()


def _site_rate(changes: Numbers, history: History) -> float:
    return (changes.sum() + 1) / (history.watched.sum() + 1)


def _with_prior(changes: Numbers, days: Numbers, site_rate: float) -> Numbers:
    return (changes + _PRIOR_CHANGES) / (days + _PRIOR_CHANGES / site_rate)
