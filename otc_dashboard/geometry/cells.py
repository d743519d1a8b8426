"""Finding points on a grid."""

import numpy as np

from otc_dashboard.geometry.projection import is_angular, transformer
from otc_dashboard.records import Floats, Grid, Ints


def cells_at(grid: Grid, crs: str, x: Floats, y: Floats) -> tuple[Ints, Ints]:
    """The row and column that hold each point, with -1 for a point off the grid."""
    if crs != grid.crs:
        x, y = transformer(crs, grid.crs).transform(x, y)
    if is_angular(grid.crs):
        with np.errstate(invalid="ignore"):
            x = (x - grid.x_edges[0]) % 360 + grid.x_edges[0]
    row, column = np.searchsorted(grid.y_edges, y, "right") - 1, np.searchsorted(grid.x_edges, x, "right") - 1
    inside = (row >= 0) & (row < grid.shape[0]) & (column >= 0) & (column < grid.shape[1])
    return np.where(inside, row, -1).astype(np.int32), np.where(inside, column, -1).astype(np.int32)
