"""What repeats in a series in time: its autocorrelation, and its mean under resampling."""

import numpy as np

from otc_dashboard.records import Floats, Ints

_RESAMPLES = 2000


def autocorrelation(values: Floats, step: Ints, lags: int) -> Floats:
    """At lags 0 to ``lags``, pooled over the columns of ``values`` (times, series), each about its own mean.

    ``step`` numbers the times, ascending, so that gaps stay gaps. A lag without a pair of values has NaN.
    """
    known = np.isfinite(values)
    centred = np.where(known, values - np.nansum(values, axis=0) / np.maximum(known.sum(axis=0), 1), 0)
    products = np.full(lags + 1, np.nan)
    for lag in range(lags + 1):
        _, first, second = np.intersect1d(step + lag, step, return_indices=True)
        if pairs := np.count_nonzero(known[first] & known[second]):
            products[lag] = np.vdot(centred[first], centred[second]) / pairs
    return products / (products[0] or np.nan)


def lasting_steps(correlation: Floats) -> float:
    """How many steps are worth one independent value: 1 + 2 Σ correlations, until they first die out."""
    return float(1 + 2 * np.nan_to_num(correlation[1:]) @ np.cumprod(correlation[1:] > 0.05))


def resampled_means(sums: Floats, counts: Floats, seed: int) -> Floats:
    """The overall mean of ``sums`` (quantities, days) over ``counts``, in periods drawn from the same days.

    Days are drawn in runs, as warm days come in spells (the circular block bootstrap).
    """
    days = len(counts)
    run = max(round(days ** (1 / 3)), 1)
    starts = np.random.default_rng(seed).integers(days, size=(_RESAMPLES, days // run))
    runs = sum(np.roll(np.vstack([sums, counts]), -k, axis=1) for k in range(run))
    totals = np.array([row[starts].sum(axis=1) for row in np.asarray(runs)])
    return totals[:-1] / totals[-1]
