"""A made-up city of any size, as files: a climate grid, and zones with people."""

from pathlib import Path

import geopandas
import netCDF4
import numpy as np
import pyproj
import shapely

from otc_dashboard.records import AIR, BLOCK_VALUES, HUMIDITY, RADIANT, VARIABLES, WIND, Floats

_CRS, _EAST, _NORTH, _WIDTH = "EPSG:32648", 350_000, 135_000, 30_000
_MEAN_SWING_NOISE = {AIR: (28, 3, 1.5), HUMIDITY: (75, -12, 8), WIND: (3, 0.8, 1.2), RADIANT: (38, 14, 5)}


def _weather(variable: str, hours: Floats, side: int) -> Floats:
    mean, swing, noise = _MEAN_SWING_NOISE[variable]
    across = np.linspace(0, 1, side)
    course = np.sin(2 * np.pi * hours / 24) + 0.3 * np.sin(2 * np.pi * hours / 8760)
    warmth = 0.4 * np.outer(np.sin(7 * across), np.cos(5 * across))
    values = np.random.default_rng([int(hours[0]), int(mean)]).random((len(hours), side, side), np.float32)
    values = noise * (2 * values - 1) + np.asarray(mean + swing * course, np.float32)[:, None, None]
    return values + np.asarray(swing * warmth, np.float32)


def write_grid(folder: Path, steps: int, cells: int) -> Path:
    """Hourly steps of all four variables on a square of about this many cells, written a block at a time."""
    side, path = round(cells**0.5), folder / f"climate_{steps}_{cells}.nc"
    centres, hours = (np.arange(side) + 0.5) * _WIDTH / side, np.arange(steps, dtype=float)
    axes = {"time": (hours, "hours since 2021-01-01"), "y": (_NORTH + centres, "m"), "x": (_EAST + centres, "m")}
    with netCDF4.Dataset(path, "w") as dataset:
        dataset.set_fill_off()
        dataset.setncatts({"timezone": "Asia/Singapore", "caveat": "Synthetic climate"})
        dataset.createVariable("crs", "i1").setncatts(pyproj.CRS(_CRS).to_cf())
        for name, (values, unit) in axes.items():
            dataset.createDimension(name, len(values))
            dataset.createVariable(name, "f8", (name,)).units = unit
            dataset[name][:] = values
        for name, (_, unit) in VARIABLES.items():
            variable = dataset.createVariable(name, "f4", tuple(axes), contiguous=True)
            variable.setncatts({"units": unit.replace("°", "deg"), "grid_mapping": "crs"})
            for start in range(0, steps, length := max(1, BLOCK_VALUES // side**2)):
                variable[start : start + length] = _weather(name, hours[start : start + length], side)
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
