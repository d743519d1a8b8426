"""The cost of keeping a measure in place over a horizon."""

import numpy as np

from otc_dashboard.records import Floats


def yearly_cost(price: float, upkeep: float, life: float, dies_off: bool, years: int) -> tuple[Floats, Floats]:
    """Purchases and upkeep of one unit in each year, paid at the year's start.

    A unit is bought again whenever its life ends. Where units die off, as trees do, one in ``life`` is replaced
    every year.
    """
    if dies_off:
        bought = np.r_[1.0, np.full(years - 1, 1 / life)]
    else:
        bought = np.diff(np.ceil(np.arange(years + 1) / life - 1e-9))
    return price * bought, np.full(years, upkeep)


def discount_factors(rate: float, years: int) -> Floats:
    """The present value of one unit of money at the start of each year; ``rate`` is a share."""
    return (1 + rate) ** -np.arange(years, dtype=float)


def maturity(growth: float, life: float, dies_off: bool, years: int) -> Floats:
    """The share of its full effect that a stock of units has in the middle of each year.

    A unit's effect rises evenly over its years of ``growth``. Replacements start from nothing too.
    """
    if not growth:
        return np.ones(years)
    age = np.arange(years)
    if not dies_off:
        return np.minimum((age + 0.5) % life / growth, 1)
    surviving = (1 - 1 / life) ** age * np.minimum((age + 0.5) / growth, 1)
    return np.convolve(yearly_cost(1, 0, life, True, years)[0], surviving)[:years]
