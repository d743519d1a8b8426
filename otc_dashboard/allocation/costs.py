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
