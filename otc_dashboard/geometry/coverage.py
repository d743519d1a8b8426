"""The exact share of each grid cell that polygons cover."""

import numpy as np
import shapely
from scipy.sparse import csr_array

from otc_dashboard.records import Floats, Grid, Ints, Shapes


def cell_fractions(shapes: Shapes, grid: Grid) -> csr_array:
    """(shapes, cells): the covered share of each cell. The shapes are in the grid's coordinates.

    Every edge is cut at the grid's lines. A cut edge adds the signed area between itself and the top of its column,
    so one running sum up the columns fills the insides, with no polygon clipped.
    """
    xs, ys = grid.x_edges, grid.y_edges
    west, south, east, north = np.nan_to_num(shapely.bounds(shapes)).T
    (first_column, columns), (first_row, rows) = _span(xs, west, east), _span(ys, south, north)
    offset = np.r_[0, np.cumsum(columns * rows)]

    owner, run, x, y = _cut_edges(shapes, xs, ys)
    column = np.searchsorted(xs, x, side="right") - 1 - first_column[owner]
    inside = (column >= 0) & (column < columns[owner]) & (rows[owner] > 0)
    owner, run, y, column = owner[inside], run[inside], y[inside], column[inside]
    row = np.clip(np.searchsorted(ys, y, side="right") - 1 - first_row[owner], 0, rows[owner] - 1)
    grid_row = row + first_row[owner]
    height = np.clip((y - ys[grid_row]) / np.diff(ys)[grid_row], 0, 1)
    width = run / np.diff(xs)[column + first_column[owner]]
    place = offset[owner] + column * rows[owner] + row
    fraction = np.cumsum(np.bincount(place, width, offset[-1])) - np.bincount(place, width * height, offset[-1])

    place = np.flatnonzero(fraction > 1e-11)
    owner = np.searchsorted(offset, place, side="right") - 1
    column, row = np.divmod(place - offset[owner], rows[owner])
    cell = (row + first_row[owner]) * grid.shape[1] + column + first_column[owner]
    return csr_array((fraction[place].astype(float), (owner, cell)), shape=(len(shapes), grid.size))


def _span(edges: Floats, low: Floats, high: Floats) -> tuple[Ints, Ints]:
    """The first cell along one axis that each shape touches, and how many."""
    first = np.clip(np.searchsorted(edges, low, side="right") - 1, 0, len(edges) - 1)
    return first, np.maximum(np.minimum(np.searchsorted(edges, high), len(edges) - 1) - first, 0)


def _cut_edges(shapes: Shapes, xs: Floats, ys: Floats) -> tuple[Ints, Floats, Floats, Floats]:
    """Each cut edge's shape, its run along x, and its midpoint. Outer rings go anticlockwise."""
    polygons, shape_of = shapely.get_parts(shapely.orient_polygons(shapes), return_index=True)
    rings, polygon_of = shapely.get_rings(polygons, return_index=True)
    points, ring_of = shapely.get_coordinates(rings, return_index=True)
    joined = np.flatnonzero(ring_of[1:] == ring_of[:-1])
    start, end = points[joined], points[joined + 1]
    numbers = np.arange(len(joined))
    (x_edge, x_at), (y_edge, y_at) = _crossings(xs, start[:, 0], end[:, 0]), _crossings(ys, start[:, 1], end[:, 1])
    edge, at = np.r_[numbers, x_edge, y_edge], np.r_[np.zeros(len(numbers)), x_at, y_at]
    order = np.lexsort((at, edge))
    edge, at = edge[order], at[order]
    until = np.where(np.roll(edge, -1) == edge, np.roll(at, -1), 1.0)
    step = (end - start)[edge]
    middle = start[edge] + step * ((at + until) / 2)[:, None]
    return shape_of[polygon_of[ring_of[joined]]][edge], step[:, 0] * (until - at), middle[:, 0], middle[:, 1]


def _crossings(lines: Floats, start: Floats, end: Floats) -> tuple[Ints, Floats]:
    """Which edges cross the lines, and at what share of their length."""
    first = np.searchsorted(lines, np.minimum(start, end), side="right")
    crossed = np.maximum(np.searchsorted(lines, np.maximum(start, end)) - first, 0)
    edge = np.repeat(np.arange(len(start)), crossed)
    line = np.arange(len(edge)) - np.repeat(np.cumsum(crossed) - crossed - first, crossed)
    return edge, (lines[line] - start[edge]) / (end - start)[edge]
