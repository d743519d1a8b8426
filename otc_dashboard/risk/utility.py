"""The exponential utility of heat excess, and its moments."""

import numpy as np

from otc_dashboard.records import Floats
from otc_dashboard.risk.chi_squared import ChiSquared

_LINEAR = 1e-7


def utility(excess: Floats | float, gamma: float) -> Floats:
    """u(a) = (1 − exp(−γa)) / γ, and a itself at γ = 0."""
    return np.asarray(excess, dtype=float) if gamma < _LINEAR else -np.expm1(-gamma * np.asarray(excess)) / gamma


def moments_exist(excess: ChiSquared, gamma: float) -> bool:
    return bool(4 * gamma * np.abs(excess.weights).max(initial=0) < 1)


def utility_moments(excess: ChiSquared, gamma: float) -> tuple[Floats, Floats]:
    """Exact mean and variance of u(excess), from the moment generating function."""
    if gamma < _LINEAR:
        return excess.mean, excess.variance
    once, twice = excess.cumulants(-gamma), excess.cumulants(-2 * gamma)
    log_mean = once - gamma * excess.mean
    with np.errstate(over="ignore", invalid="ignore"):
        return -np.expm1(log_mean) / gamma, np.exp(2 * log_mean) * np.maximum(np.expm1(twice - 2 * once), 0) / gamma**2
