"""The three objectives of Nevat and Mughal (2022), to reproduce and compare."""

import numpy as np

from otc_dashboard.records import Floats


def published_weights(
    form: str, mean: Floats, variance: Floats, gamma: float, c: float, floor: Floats, cap: Floats
) -> Floats:
    """The weights that minimise the named objective. They add up to 1 unless the caps forbid it."""
    e = np.exp(-gamma * mean)
    # u = (1 − e)/γ less its constant 1/γ, which moves no weight and would drown the differences between zones
    u = (np.exp(-gamma * mean.min()) * -np.expm1(-gamma * (mean - mean.min())) / gamma) if gamma > 0 else mean
    linear, quadratic = {
        "lemma-2": (-u + gamma * e * variance / 2 - 2 * c * e * variance, c * e**2 * variance),
        "equation-11": (-u - gamma * e * variance / 2, c * e**2 * variance),
        "markowitz": (mean, c * variance),
    }[form]
    return _fill(linear, quadratic, floor, np.minimum(cap, 1.0))


def _fill(linear: Floats, quadratic: Floats, floor: Floats, cap: Floats) -> Floats:
    """Minimise Σ (linear α + quadratic α²) by raising a common marginal cost until the weights add up to 1."""
    if cap.sum() <= 1:
        return cap

    def weights(level: float) -> Floats:
        with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
            return np.fmin(np.fmax((level - linear) / (2 * quadratic), floor), cap)

    low, high = float(linear.min()), float((linear + 2 * quadratic).max())
    below, above = floor, cap
    for _ in range(80):
        level = (low + high) / 2
        trial = weights(level)
        if trial.sum() < 1:
            low, below = level, trial
        else:
            high, above = level, trial
    gap = above.sum() - below.sum()  # zones that tie at the last level share what is left
    return below + (above - below) * ((1 - below.sum()) / gap if gap > 0 else 0)
