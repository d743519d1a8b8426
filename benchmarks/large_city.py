"""A made-up city of any size, as files: a climate grid, and zones with people."""

from dataclasses import dataclass
from pathlib import Path

import geopandas
import numpy as np
import shapely

from otc_dashboard.readers.climate.writing import write_climate
from otc_dashboard.records import AIR, HUMIDITY, RADIANT, WIND, Climate, Floats, Grid

_CRS, _EAST, _NORTH, _WIDTH = "EPSG:32648", 350_000, 135_000, 30_000
_MEAN_SWING_NOISE = {AIR: (28, 3, 1.5), HUMIDITY: (75, -12, 8), WIND: (3, 0.8, 1.2), RADIANT: (38, 14, 5)}


@dataclass(frozen=True)
class _Weather:
    variable: str
    side: int

    def __call__(self, steps: slice, rows: slice, columns: slice) -> Floats:
        mean, swing, noise = _MEAN_SWING_NOISE[self.variable]
        hours, across = np.arange(steps.start, steps.stop), np.linspace(0, 1, self.side)
        course = np.sin(2 * np.pi * hours / 24) + 0.3 * np.sin(2 * np.pi * hours / 8760)
        warmth = 0.4 * np.outer(np.sin(7 * across), np.cos(5 * across))
        values = np.random.default_rng([steps.start, len(self.variable), int(mean)]).random(
            (len(hours), self.side, self.side), np.float32
        )
        values = noise * (2 * values - 1) + (mean + swing * course).astype(np.float32)[:, None, None]
        return (values + (swing * warmth).astype(np.float32))[:, rows, columns]


def write_grid(folder: Path, steps: int, cells: int) -> Path:
    """Hourly steps of all four variables on a square of about this many cells."""
    side, path = round(cells**0.5), folder / f"climate_{steps}_{cells}.nc"
    edges = np.linspace(0, _WIDTH, side + 1)
    times = np.datetime64("2021-01-01T00", "s") + np.arange(steps) * np.timedelta64(1, "h")
    fields = {variable: _Weather(variable, side) for variable in _MEAN_SWING_NOISE}
    grid = Grid(_CRS, _EAST + edges, _NORTH + edges)
    write_climate(Climate(grid, times, "Asia/Singapore", fields, path.name, "made up", label="Synthetic climate"), path)
    return path


def write_zones(folder: Path, count: int) -> Path:
    """Irregular zones that fill the square, with some forty corners each."""
    rng, path = np.random.default_rng(count), folder / f"zones_{count}.gpkg"
    square = shapely.box(_EAST, _NORTH, _EAST + _WIDTH, _NORTH + _WIDTH)
    seeds = shapely.multipoints(rng.random((count, 2)) * _WIDTH + (_EAST, _NORTH))
    shapes = shapely.intersection(shapely.get_parts(shapely.voronoi_polygons(seeds, extend_to=square)), square)
    shapes = shapely.segmentize(shapes, _WIDTH / count**0.5 / 10)
    people = (shapely.area(shapes) / 1e6 * rng.lognormal(8.5, 0.8, count)).round()
    columns = {"name": [f"Zone {number}" for number in range(count)], "population": people}
    geopandas.GeoDataFrame(columns, geometry=shapes, crs=_CRS).to_file(path)
    return path
