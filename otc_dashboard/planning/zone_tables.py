"""A user's table of numbers by zone, joined to a plan's zones by name."""

from pathlib import Path

import numpy as np

from otc_dashboard.errors import InputError
from otc_dashboard.planning.zoning import Zoning
from otc_dashboard.readers.names import match_names
from otc_dashboard.readers.options import ReadOptions
from otc_dashboard.readers.tables import read_named_numbers
from otc_dashboard.wording import listed

_AMOUNT_WORDS = ("amount", "budget", "money", "cost", "spend")


def numbers_by_zone(path: Path, zoning: Zoning, options: ReadOptions) -> tuple[dict[str, dict[str, float]], list[str]]:
    """For each numeric column, the values by zone id; and notes on what did not join."""
    names, columns, notes = read_named_numbers(path, options)
    match = match_names(zoning.names, names)
    joined = [(zone, int(row)) for zone, row in zip(zoning.ids, match.rows, strict=True) if row >= 0]
    if not joined:
        raise InputError(
            f"No row of {path.name} names a zone of the plan. It has {listed(names, 3)}; the plan has "
            f"{listed(zoning.names, 3)}."
        )
    unused = [f"No zone is named {listed(match.unused)}."] if match.unused else []
    values = {
        name: {zone: float(column[row]) for zone, row in joined if np.isfinite(column[row])}
        for name, column in columns.items()
    }
    return values, [*unused, *notes]


def read_amounts(path: Path, zoning: Zoning, options: ReadOptions) -> tuple[dict[str, float], list[str]]:
    """Money by zone id, from the only numeric column or the one that is named like money."""
    columns, notes = numbers_by_zone(path, zoning, options)
    exact = [name for name in columns if name.casefold() in _AMOUNT_WORDS]
    likely = (
        exact or [name for name in columns if any(word in name.casefold() for word in _AMOUNT_WORDS)] or list(columns)
    )
    if len(likely) != 1:
        raise InputError(f"Which column of {path.name} holds the money: {listed(likely)}? Name that one “amount”.")
    return columns[likely[0]], notes
