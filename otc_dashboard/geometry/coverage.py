"""The exact share of each grid cell that polygons cover."""

import numpy as np
import shapely
from scipy.sparse import csr_array

from otc_dashboard.records import Bools, Floats, Grid, Ints, Shapes


def cell_fractions(shapes: Shapes, grid: Grid) -> csr_array:
    """(shapes, cells): the covered share of each cell. The shapes are in the grid's coordinates.

    Every edge is cut at the grid's lines. A cut edge adds the signed area between itself and the east end of its row,
    so one running sum along the rows of each shape's box fills the insides, with no polygon clipped.
    """
    xs, ys = grid.x_edges, grid.y_edges
    west, south, east, north = np.nan_to_num(shapely.bounds(shapes)).T
    (first_column, columns), (first_row, rows) = _span(xs, west, east), _span(ys, south, north)
    offset = np.r_[0, np.cumsum(columns * rows)]

    x, y, owner = _outlines(shapes, columns * rows > 0)
    y, x, owner = _cut(ys, y, x, owner)
    x, y, owner = _cut(xs, x, y, owner)
    x, y = _in_cells(xs, x), _in_cells(ys, y)
    edge = np.flatnonzero((owner[:-1] >= 0) & (y[1:] != y[:-1]))
    owner, drop, x, y = owner[edge], y[edge] - y[edge + 1], (x[edge] + x[edge + 1]) / 2, (y[edge] + y[edge + 1]) / 2
    column = x.astype(int).clip(first_column[owner], (first_column + columns - 1)[owner])
    row = y.astype(int).clip(first_row[owner], (first_row + rows - 1)[owner])
    origin = offset[:-1] - first_row * columns - first_column
    place = origin[owner] + row * columns[owner] + column
    fraction = np.cumsum(np.bincount(place, drop, offset[-1])) - np.bincount(place, drop * (x - column), offset[-1])

    place = np.flatnonzero(fraction > 1e-11)
    starts = np.searchsorted(place, offset)
    owner = np.repeat(np.arange(len(shapes)), np.diff(starts))
    row, column = np.divmod(place - offset[owner], columns[owner])
    cell = row * grid.shape[1] + column + (first_row * grid.shape[1] + first_column)[owner]
    return csr_array((fraction[place].astype(float), cell, starts), shape=(len(shapes), grid.size))


def _span(edges: Floats, low: Floats, high: Floats) -> tuple[Ints, Ints]:
    """The first cell along one axis that each shape touches, and how many."""
    first = np.clip(_in_cells(edges, low).astype(int), 0, len(edges) - 2)
    count = np.minimum(_in_cells(edges, high).astype(int), len(edges) - 2) + 1 - first
    return first, count * (low < edges[-1]) * (high > edges[0]) * (high > low)


def _in_cells(edges: Floats, values: Floats) -> Floats:
    """Coordinates as a number of cells from the first edge. Those off the grid are moved onto its border."""
    return np.interp(values, edges, np.arange(len(edges), dtype=float))


def _outlines(shapes: Shapes, wanted: Bools) -> tuple[Floats, Floats, Ints]:
    """All rings' points in a row, outer rings anticlockwise. Each has its shape's number, or -1 if it ends a ring."""
    polygons, shape_of = shapely.get_parts(shapely.orient_polygons(shapes[wanted]), return_index=True)
    rings, polygon_of = shapely.get_rings(polygons, return_index=True)
    sizes = shapely.get_num_coordinates(rings)
    owner = np.repeat(np.flatnonzero(wanted)[shape_of[polygon_of]], sizes)
    owner[np.cumsum(sizes) - 1] = -1
    x, y = np.ascontiguousarray(shapely.get_coordinates(rings).T)
    return x, y, owner


def _cut(lines: Floats, along: Floats, across: Floats, owner: Ints) -> tuple[Floats, Floats, Ints]:
    """The outlines with a point added wherever they cross one of the ``lines``, which are values of ``along``."""
    side = np.interp(along, lines, np.arange(1.0, len(lines) + 1), left=0).astype(int)
    step = np.diff(side) * (owner[:-1] >= 0)
    crossing = np.flatnonzero(step)
    times = np.abs(step[crossing])
    edge = np.repeat(crossing, times)
    nth = np.arange(len(edge)) - np.repeat(np.cumsum(times) - times, times)
    line = lines[side[edge] + np.where(step[edge] > 0, nth, -1 - nth)]
    share = np.clip((line - along[edge]) / (along[edge + 1] - along[edge]), 0, 1)
    met = across[edge] + share * (across[edge + 1] - across[edge])
    copies = np.ones(len(along), dtype=int)
    copies[crossing] += times
    source, added = np.repeat(np.arange(len(along)), copies), edge + np.arange(1, len(edge) + 1)
    along, across = along[source], across[source]
    along[added], across[added] = line, met
    return along, across, owner[source]
