"""A raster that counts people, summed to the climate's cells with its total kept."""

import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import shapely
from rasterio.io import DatasetReader
from rasterio.windows import Window

from otc_dashboard.errors import InputError
from otc_dashboard.geometry.cells import cells_at
from otc_dashboard.geometry.projection import LON_LAT, is_angular, near, transformer
from otc_dashboard.readers import limits
from otc_dashboard.readers.climate import grids
from otc_dashboard.readers.options import ReadOptions
from otc_dashboard.readers.rasters import mapped, open_raster, raster_crs
from otc_dashboard.records import BLOCK_VALUES, Floats, Grid, Layer

_MOST_CELLS = 250_000
_COARSEST = 1000.0  # m: larger climate cells are split, or a town's people would be spread over its countryside
_POINTS_A_SIDE = 8  # of a cell, among which a pixel's people are shared out

Bounds = tuple[float, float, float, float]


def read_population_raster(path: Path, grid: Grid, options: ReadOptions, bounds: Bounds | None = None) -> Layer:
    """One polygon for each inhabited cell within ``bounds`` (west, south, east, north in degrees), or else the grid.

    The cells are the climate's, continued where ``bounds`` reach past them. Cells over a kilometre wide are split
    if the raster is finer, and they are joined if there are very many.
    """
    with open_raster(path, options) as raster:
        crs = raster_crs(raster, options)
        whole = _outline(raster, crs)
        if raster.count > 1:
            raise InputError(f"{path.name} has {raster.count} bands. Give a raster with one band that counts people.")
        area = _box(*bounds) if bounds else grid
        pixel = math.sqrt(math.prod(grids.cell_metres(whole)) / (raster.width * raster.height))
        cells = _cells(grid, area, pixel)
        people = np.zeros(cells.size)
        for x, y, counts in _points(raster, _windows(raster, crs, cells, path.name), cells, pixel):
            row, column = cells_at(cells, crs, x, y)
            people += np.bincount((row * cells.shape[1] + column)[row >= 0], counts[row >= 0], cells.size)
    if not people.any():
        raise InputError(
            f"{path.name} has no people in the area. It covers {grids.extent(whole)}, and the area is "
            f"{grids.extent(area)}. Give a raster of this place."
        )
    inhabited = np.flatnonzero(people)
    row, column = np.divmod(inhabited, cells.shape[1])
    shapes = shapely.box(cells.x_edges[column], cells.y_edges[row], cells.x_edges[column + 1], cells.y_edges[row + 1])
    note = f"Each pixel of {path.name} is read as a count of people, not a density: {people.sum():,.0f} in the area."
    names = tuple(f"Cell {number + 1}" for number in inhabited.tolist())
    return Layer(names, shapes, grid.crs, path.name, people[inhabited], notes=(note,))


def _box(west: float, south: float, east: float, north: float) -> Grid:
    return Grid(LON_LAT, np.array([west, east + 360 * (east < west)]), np.array([south, north]))


def _outline(raster: DatasetReader, crs: str) -> Grid:
    west, south, east, north = raster.bounds
    return Grid(crs, np.sort([west, east]), np.sort([south, north]))


def _lattice(area: Grid, crs: str, middle: float) -> tuple[Floats, Floats]:
    """Points all over an area in another system, with longitudes kept together near ``middle``."""
    x, y = np.meshgrid(*(np.linspace(edges[0], edges[-1], 33) for edges in (area.x_edges, area.y_edges)))
    if area.crs != crs:
        x, y = transformer(area.crs, crs).transform(x, y)
    known = np.isfinite(x) & np.isfinite(y)
    if not known.any():
        raise InputError("The population raster and the climate are of different places. Give a raster of this place.")
    x, y = x[known], y[known]
    if is_angular(crs):
        x = x if area.crs == crs else near(x, x[len(x) // 2])
        x = x + near(x.mean(), middle) - x.mean()
    return x, y


def _cells(grid: Grid, area: Grid, pixel: float) -> Grid:
    """The grid's cells over the area, split or joined by a whole factor."""
    points = _lattice(area, grid.crs, float(grid.x_edges.mean()))
    all_edges = grid.x_edges, grid.y_edges
    places = [
        _continued(np.array([p.min(), p.max()]), edges, np.arange(len(edges)))
        for p, edges in zip(points, all_edges, strict=True)
    ]
    room = math.sqrt(_MOST_CELLS / max(math.prod(high - low for low, high in places), 1e-9))
    size = max(grids.cell_metres(grid))
    split = min(size / max(pixel, _COARSEST / 4), room) if size > 1.01 * _COARSEST else 1
    stride = math.ceil(1 / room) if room < 1 else 1 / max(1, math.floor(split))
    x_edges, y_edges = (
        _continued(
            np.arange(math.floor(low / stride + 1e-6), math.floor(high / stride - 1e-6) + 2) * stride,
            np.arange(len(edges)),
            edges,
        )
        for (low, high), edges in zip(places, all_edges, strict=True)
    )
    return Grid(grid.crs, x_edges, y_edges)


def _continued(at: np.ndarray, x: np.ndarray, y: np.ndarray) -> Floats:
    """Linear interpolation that goes on past both ends."""
    slope = (y[-1] - y[0]) / (x[-1] - x[0])
    return np.interp(at, x, y) + slope * (at - np.clip(at, x[0], x[-1]))


def _windows(raster: DatasetReader, crs: str, cells: Grid, name: str) -> list[Window]:
    """Tiles of the raster under the cells. A world raster may meet them at both of its ends."""
    x, y = _lattice(cells, crs, (raster.bounds.left + raster.bounds.right) / 2)
    windows, done = [], 0
    for turn in (-360, 0, 360) if is_angular(crs) else (0,):
        column, row = mapped(~raster.transform, x + turn, y)
        left, right = max(done, math.floor(column.min()) - 1), min(raster.width, math.ceil(column.max()) + 1)
        top, bottom = max(0, math.floor(row.min()) - 1), min(raster.height, math.ceil(row.max()) + 1)
        if left >= right or top >= bottom:
            continue
        pixels = (right - left) * (bottom - top)
        limits.check_count(pixels, limits.PIXELS, "pixels in the area", name, "Give zones, or a coarser raster.")
        done, height = right, max(1, BLOCK_VALUES // (right - left))
        windows += [Window(left, at, right - left, min(height, bottom - at)) for at in range(top, bottom, height)]
    return windows


def _points(raster: DatasetReader, windows: list[Window], cells: Grid, pixel: float) -> Iterator[tuple[Floats, ...]]:
    """Each inhabited pixel as evenly spread points with equal shares of its people, a batch at a time."""
    a_side = _POINTS_A_SIDE if cells.size < _MOST_CELLS / 4 else _POINTS_A_SIDE / 2
    split = min(max(1, math.ceil(a_side * pixel / min(grids.cell_metres(cells)) - 1e-6)), 2000)
    down, across = (np.indices((split, split)).reshape(2, 1, -1) + 0.5) / split
    for window in windows:
        counts = raster.read(1, window=window, masked=True, out_dtype="float64") * raster.scales[0] + raster.offsets[0]
        counts = counts.filled(0)
        rows, columns = np.nonzero((counts > 0) & (counts < 1e9))  # the rest are marks for no data
        batch = max(1, BLOCK_VALUES // split**2)
        for start in range(0, len(rows), batch):
            row, column = rows[start : start + batch, None], columns[start : start + batch, None]
            x, y = mapped(raster.transform, column + window.col_off + across, row + window.row_off + down)
            yield x.ravel(), y.ravel(), np.repeat(counts[row, column] / split**2, split**2)
