"""A synthetic April for Singapore: a plausible invention on the real coast, matched to a few observed figures."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import geopandas as gpd
import netCDF4
import numpy as np
import pyproj
from rasterio.features import rasterize
from rasterio.transform import Affine
from scipy import ndimage
from scipy.interpolate import CubicSpline

from otc_dashboard.comfort.air import relative_humidity
from otc_dashboard.records import AIR, HUMIDITY, RADIANT, VARIABLES, WIND, Bools, Floats, Grid

CELL_M = 300
DAYS = 30
SOLAR_NOON = 13.1  # local time

# The course of a dry day by local hour, from 0 at its coolest to 1 at its warmest.
DAY_COURSE = CubicSpline(
    [0, 3, 6, 7, 9, 11, 13, 14, 16, 18, 20, 24],
    [0.22, 0.10, 0.0, 0.02, 0.42, 0.80, 0.98, 1.0, 0.90, 0.63, 0.39, 0.22],
    bc_type="periodic",
)
# Airports, ports and heavy industry are built up, yet have few addresses.
PAVED = {"Changi": 0.7, "Paya Lebar": 0.35, "Tuas": 0.5, "Pioneer": 0.6, "Boon Lay": 0.6, "Western Islands": 0.5}
# Units, step and offset of each variable's one-byte packing.
PACKING = {
    AIR: ("degC", 0.1, 30.0),
    HUMIDITY: ("%", 1.0, 0.0),
    WIND: ("m s-1", 0.25, 0.0),
    RADIANT: ("degC", 0.5, 45.0),
}
FILL = -128


@dataclass(frozen=True)
class Surface:
    """What shapes the local climate, each from 0 to 1, and the cells that hold values."""

    grid: Grid
    kept: Bools
    built: Floats
    south: Floats  # nearness to the south coast
    shore: Floats  # nearness to the open sea


def surface(zones: gpd.GeoDataFrame, homes: gpd.GeoDataFrame) -> Surface:
    west, south, east, north = np.floor(zones.total_bounds / CELL_M).astype(int)
    x, y = np.arange(west - 1, east + 3) * float(CELL_M), np.arange(south - 1, north + 3) * float(CELL_M)
    grid = Grid(zones.crs.to_string(), x, y)
    frame = {"out_shape": grid.shape, "transform": Affine(CELL_M, 0, x[0], 0, CELL_M, y[0])}
    land = rasterize(zones.geometry, all_touched=True, **frame) > 0

    floors = np.histogram2d(homes.geometry.y, homes.geometry.x, (y, x), weights=np.sqrt(homes["residents"]))[0]
    paved = rasterize(zip(zones.geometry, zones["planning_area"].map(PAVED).fillna(0), strict=True), **frame)
    built = np.maximum(1 - np.exp(-ndimage.gaussian_filter(floors, 1.3) / 35), ndimage.gaussian_filter(paved, 1.5))

    parts, _ = ndimage.label(ndimage.binary_opening(land, iterations=3))
    mainland = ndimage.binary_fill_holes(parts == np.bincount(parts[parts > 0]).argmax())
    columns = np.flatnonzero(mainland.any(axis=0))
    coast_row = np.interp(np.arange(grid.shape[1]), columns, mainland.argmax(axis=0)[columns])
    strait = np.arange(grid.shape[0])[:, None] < ndimage.median_filter(coast_row, 15)
    from_strait = ndimage.gaussian_filter(ndimage.distance_transform_edt(~strait), 2) * CELL_M
    from_sea = ndimage.gaussian_filter(ndimage.distance_transform_edt(mainland), 2) * CELL_M
    shore = 0.6 * np.exp(-((from_strait / 3500) ** 2)) + 0.4 * np.exp(-from_sea / 2500)
    return Surface(grid, ndimage.binary_dilation(land), built, np.exp(-((from_strait / 6500) ** 2)), shore)


def _drifting(random: np.random.Generator, shape: tuple[int, int], hours: float) -> Floats:
    """Standard normal noise over the month that is smooth over some 8 km and over ``hours``."""
    coarse = ndimage.gaussian_filter(random.normal(size=(DAYS * 24, 8, 12)), (hours, 1, 1), mode="wrap")
    rows, columns = (ndimage.zoom(np.eye(n), (size / n, 1)) for n, size in zip(coarse.shape[1:], shape, strict=True))
    return rows @ ((coarse - coarse.mean(axis=0)) / coarse.std()) @ columns.T


def _storms(random: np.random.Generator, grid: Grid) -> Iterator[tuple[Floats, Floats]]:
    """Each hour's storm cloud and the cool air it leaves, from 0 to 1. Storms favour afternoons in the west."""
    x, y = np.meshgrid(*grid.centres())
    count = 13
    peaks = random.choice(DAYS, count, replace=False) * 24 + random.normal(15, 1.3, count)
    east, north = random.normal(22_000, 9000, count), random.normal(39_000, 4000, count)
    radius = random.uniform(7000, 16_000, count)
    reach = np.exp(-((np.hypot(x[..., None] - east, y[..., None] - north) / radius) ** 2))
    cool = np.zeros(grid.shape)
    for hour in range(DAYS * 24):
        cloud = reach @ np.exp(-(((hour - peaks) / 1.2) ** 2))
        cool = np.maximum(0.8 * cool, cloud)
        yield cloud, cool


def weather(place: Surface, random: np.random.Generator) -> Iterator[dict[str, Floats]]:
    """The four variables, hour by hour from local midnight on 1 April."""
    spells = ndimage.gaussian_filter1d(random.normal(size=(4, DAYS * 24)), 14, mode="wrap")
    warm, clear, moist, windy = (spells - spells.mean(axis=1, keepdims=True)) / spells.std(axis=1, keepdims=True)
    patches, gusts = _drifting(random, place.grid.shape, 3), _drifting(random, place.grid.shape, 2)
    mean = 28.5 + 1.55 * place.south + 0.8 * place.built
    swing = (9.7 - 5.6 * place.shore) * (1 - 0.2 * place.built)
    course = DAY_COURSE(np.arange(24))
    for step, (cloud, cool) in enumerate(_storms(random, place.grid)):
        day = course[step % 24]
        air = mean + swing * (day - course.mean()) * (1 + 0.1 * clear[step]) + 0.45 * warm[step] + 0.3 * patches[step]
        air -= 0.8 * cool * np.maximum(air - 24.5, 0)
        vapour = 31.0 + 0.7 * moist[step] + 2.4 * place.shore - 0.6 * place.built + 3.0 * day * (1 - place.shore)
        breeze = (0.9 + 2.0 * day) * (1 + 0.7 * place.shore) * (1 - 0.4 * place.built)
        sun = max(np.cos((step % 24 - SOLAR_NOON) * np.pi / 12), 0) ** 0.6
        sunshine = sun * np.clip(0.78 + 0.12 * clear[step] + 0.06 * patches[step], 0.3, 1) * (1 - 0.9 * cloud)
        yield {
            AIR: air,
            HUMIDITY: np.minimum(relative_humidity(air, vapour), 99),
            WIND: breeze * np.exp(0.18 * windy[step] + 0.15 * gusts[step]) + 2.5 * cloud,
            RADIANT: air - 2.5 * (1 - place.built) + 30 * sunshine * (1 - 0.3 * place.built),
        }


def _write_axes(file: netCDF4.Dataset, grid: Grid) -> None:
    x, y = grid.centres()
    axes: dict[str, tuple[Floats, dict[str, str]]] = {
        "time": (np.arange(DAYS * 24.0), {"standard_name": "time", "units": "hours since 2016-03-31 16:00:00"}),
        "y": (y, {"standard_name": "projection_y_coordinate", "units": "m"}),
        "x": (x, {"standard_name": "projection_x_coordinate", "units": "m"}),
    }
    for name, (values, attributes) in axes.items():
        file.createDimension(name, len(values))
        file.createVariable(name, "f8", (name,)).setncatts({**attributes, "axis": name[0].upper()})
        file[name][:] = values
    file.createVariable("crs", "i4").setncatts(pyproj.CRS(grid.crs).to_cf())


def write_april(place: Surface, random: np.random.Generator, path: Path) -> None:
    packed = {name: np.empty((DAYS * 24, *place.grid.shape), np.int8) for name in VARIABLES}
    for step, values in enumerate(weather(place, random)):
        for name, (_, scale, offset) in PACKING.items():
            packed[name][step] = np.where(place.kept, np.rint((values[name] - offset) / scale), FILL)
    with netCDF4.Dataset(path, "w") as file:
        file.Conventions = "CF-1.10"
        file.title = "A synthetic April in Singapore"
        file.source = "Invented by scripts/build_demo.py and matched to station means. Neither observed nor simulated."
        file.caveat = "Synthetic climate"
        file.timezone = "Asia/Singapore"
        _write_axes(file, place.grid)
        storage: dict[str, Any] = {
            "zlib": True,
            "complevel": 9,
            "shuffle": False,
            "chunksizes": (24, *place.grid.shape),
        }
        for name, (units, scale, offset) in PACKING.items():
            variable = file.createVariable(name, "i1", ("time", "y", "x"), fill_value=FILL, **storage)
            variable[:] = packed[name]
            variable.setncatts({"standard_name": name, "units": units, "grid_mapping": "crs"})
            variable.setncatts({"scale_factor": np.float32(scale), "add_offset": np.float32(offset)})
        file[WIND].long_name = "wind speed at 10 m"
