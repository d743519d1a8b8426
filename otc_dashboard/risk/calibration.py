"""A grid's error from its differences with stations (Nevat and Mughal 2022, section 6.2).

Errors are (variables, times, stations): observed minus grid, NaN where either is missing.
"""

from itertools import combinations

import numpy as np

from otc_dashboard.records import Bools, Floats, Ints

LEAST_PAIRS = 10
LEAST_STATIONS = 3
"""Fewer cannot show how much of the error stays with a place."""


def measured(errors: Floats) -> Bools:
    """The variables with enough errors to go by."""
    return np.isfinite(errors).sum(axis=(1, 2)) >= LEAST_PAIRS


def bias_and_covariance(errors: Floats, assumed: Floats) -> tuple[Floats, Floats]:
    """What is not measured keeps no bias, and the variance and correlations of the ``assumed`` covariance."""
    known, flat = np.flatnonzero(measured(errors)), errors.reshape(len(errors), -1)
    bias, spread = np.zeros(len(errors)), np.sqrt(np.diag(assumed))
    correlation = assumed / np.outer(spread, spread)
    bias[known], spread[known] = np.nanmean(flat[known], axis=1), np.nanstd(flat[known], axis=1, ddof=1)
    for one, other in combinations(known, 2):
        pairs = flat[[one, other]][:, np.isfinite(flat[one] + flat[other])]
        if pairs.shape[1] >= LEAST_PAIRS and np.ptp(pairs, axis=1).all():
            correlation[one, other] = correlation[other, one] = np.asarray(np.corrcoef(pairs))[0, 1]
    return bias, _possible(correlation) * np.outer(spread, spread)


def _possible(correlation: Floats) -> Floats:
    """Correlations from different sets of pairs can contradict each other; negative eigenvalues are then dropped."""
    values, vectors = np.linalg.eigh(correlation)
    if values[0] >= 0:
        return correlation
    mended = (vectors * np.maximum(values, 0)) @ vectors.T
    return mended / np.sqrt(np.outer(np.diag(mended), np.diag(mended)))


def lasting_fraction(errors: Floats) -> float | None:
    """The share of one variable's error variance that stays with a station; None where it cannot be told.

    This is the intraclass correlation of a one-way analysis of variance with groups of unequal size.
    """
    errors = errors[:, np.isfinite(errors).any(axis=0)]
    counts = np.isfinite(errors).sum(axis=0)
    stations, total = len(counts), counts.sum()
    if stations < LEAST_STATIONS or total < max(LEAST_PAIRS, 2 * stations):
        return None
    means = np.nanmean(errors, axis=0)
    within = np.nansum((errors - means) ** 2) / (total - stations)
    among = counts @ (means - np.nanmean(errors)) ** 2 / (stations - 1)
    between = max(among - within, 0) * (stations - 1) / (total - counts @ counts / total)
    return float(between / (between + within)) if between + within > 1e-12 else None


def scores(errors: Floats, group: Ints, groups: int) -> tuple[Ints, Floats, Floats, Floats]:
    """The number, mean, mean absolute value and root mean square of the errors in each group."""
    known = np.isfinite(errors)
    errors, group = errors[known], np.broadcast_to(group, known.shape)[known]
    count = np.bincount(group, minlength=groups)
    mean, absolute, square = (
        np.bincount(group, values, groups) / np.where(count, count, np.nan)
        for values in (errors, abs(errors), errors**2)
    )
    return count, mean, absolute, np.sqrt(square)
