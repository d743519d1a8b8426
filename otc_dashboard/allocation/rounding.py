"""Rounding money so that the parts add up."""

import numpy as np

from otc_dashboard.records import Floats


def round_to_totals(parts: Floats, totals: Floats) -> Floats:
    """Whole numbers near ``parts`` whose rows add up to the whole ``totals``, by largest remainder."""
    whole = np.floor(parts)
    rank = np.argsort(np.argsort(whole - parts, axis=-1, kind="stable"), axis=-1)
    missing = totals - whole.sum(axis=-1)
    whole += (rank < missing[..., None]) & (parts > 0)
    largest = np.argmax(parts, axis=-1)[..., None]  # takes up the solver's last digit, on very large budgets
    rest = (totals - whole.sum(axis=-1))[..., None]
    np.put_along_axis(whole, largest, np.take_along_axis(whole, largest, axis=-1) + rest, axis=-1)
    return whole
