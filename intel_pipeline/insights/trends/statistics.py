"""Tests for over-dispersed counts."""

import numpy as np
from numpy.typing import ArrayLike

# How many weeks of data the prior dispersion is worth, and how far below it an estimate may go.
PRIOR_WEEKS = 26
LOWEST_SHARE_OF_PRIOR = 0.8


def tail_probability(
    observed: ArrayLike, expected: ArrayLike, baseline: ArrayLike, dispersion: ArrayLike, rising: bool
) -> np.ndarray:
    """The chance of a count this extreme, by a negative binomial that allows for the baseline's own noise."""
    from scipy.stats import nbinom

    mean = np.maximum(expected, 1e-6)
    inflation = np.asarray(dispersion) * (1 + mean / np.maximum(baseline, 0.5))
    size, chance = mean / (inflation - 1), 1 / inflation
    return nbinom.sf(np.asarray(observed) - 1, size, chance) if rising else nbinom.cdf(observed, size, chance)


def estimate_dispersion(weekly: np.ndarray, fitted: np.ndarray, prior: np.ndarray) -> np.ndarray:
    """Variance over mean for each row, from week-to-week changes so that a shift of level does not inflate it."""
    covered = fitted > 0
    paired = covered[:, 1:] & covered[:, :-1]
    squares = (np.diff(weekly - fitted, axis=1) ** 2 * paired).sum(axis=1)
    means = ((fitted[:, 1:] + fitted[:, :-1]) * paired).sum(axis=1)
    weeks = paired.sum(axis=1)
    blended = (squares / np.maximum(means, 1e-9) * weeks + prior * PRIOR_WEEKS) / (weeks + PRIOR_WEEKS)
    return np.maximum(blended, prior * LOWEST_SHARE_OF_PRIOR)


def discoveries(p_values: ArrayLike, rate: float) -> np.ndarray:
    """Which tests pass Benjamini-Hochberg at this false-discovery rate."""
    from scipy.stats import false_discovery_control

    values = np.asarray(p_values, dtype=float)
    return false_discovery_control(values) <= rate if values.size else np.zeros(0, dtype=bool)
