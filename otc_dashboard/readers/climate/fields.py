"""Lazy fields, each a small picklable object that reads only what a slice needs of the fields beneath it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce

import numpy as np

from otc_dashboard.records import Field, Floats, Ints


def _blank(steps: int, shape: tuple[int, int], rows: slice, columns: slice) -> Floats:
    return np.full((steps, len(range(shape[0])[rows]), len(range(shape[1])[columns])), np.nan, np.float32)


@dataclass(frozen=True, eq=False)
class Sequenced:
    """Step ``i`` is step ``steps[i]`` of ``parts[owners[i]]``, or missing where ``steps[i]`` is negative."""

    parts: tuple[Field, ...]
    owners: Ints
    steps: Ints
    shape: tuple[int, int]

    def __call__(self, steps: slice, rows: slice, columns: slice) -> Floats:
        owners, wanted = self.owners[steps], self.steps[steps]
        values = _blank(len(wanted), self.shape, rows, columns)
        for owner in np.unique(owners[wanted >= 0]):
            places = np.flatnonzero((owners == owner) & (wanted >= 0))
            places = places[np.argsort(wanted[places], kind="stable")]
            for run in np.split(places, np.flatnonzero(np.diff(wanted[places]) > 6) + 1):
                first, last = int(wanted[run[0]]), int(wanted[run[-1]])
                values[run] = self.parts[owner](slice(first, last + 1), rows, columns)[wanted[run] - first]
        return values


def picked(field: Field, steps: Ints, shape: tuple[int, int]) -> Field:
    """Some steps of a field, in the order given."""
    return Sequenced((field,), np.zeros(len(steps), np.int8), steps, shape)


@dataclass(frozen=True, eq=False)
class Gathered:
    """Each cell takes the value at its ``rows`` and ``columns`` in another grid, or is missing where they are -1."""

    field: Field
    rows: Ints
    columns: Ints

    def __call__(self, steps: slice, rows: slice, columns: slice) -> Floats:
        row, column = np.broadcast_arrays(self.rows, self.columns)
        row, column = row[rows, columns], column[rows, columns]
        inside = (row >= 0) & (column >= 0)
        used = [index[inside] if inside.any() else np.zeros(1, int) for index in (row, column)]
        down, across = (slice(int(index.min()), int(index.max()) + 1) for index in used)
        box = self.field(steps, down, across)
        values = box[:, np.where(inside, row - down.start, 0), np.where(inside, column - across.start, 0)]
        values[:, ~inside] = np.nan
        return np.ascontiguousarray(values)


@dataclass(frozen=True, eq=False)
class Computed:
    """A module-level function of other fields, cell by cell."""

    function: Callable[..., Floats]
    inputs: tuple[Field, ...]

    def __call__(self, steps: slice, rows: slice, columns: slice) -> Floats:
        return self.function(*(field(steps, rows, columns) for field in self.inputs)).astype(np.float32, copy=False)


def first_known(*layers: Floats) -> Floats:
    return reduce(lambda known, other: np.where(np.isnan(known), other, known), layers)
