from types import SimpleNamespace

import numpy as np
import pandas as pd
import pyproj
import pytest
import rasterio
import xarray as xr

from otc_dashboard.readers.climate.reading import read_climate
from otc_dashboard.readers.options import ReadOptions
from otc_dashboard.records import AIR

ALL = slice(None)


def read(*paths, **options):
    return read_climate(paths, ReadOptions(**options))


def values(climate, name=AIR):
    return climate.fields[name](ALL, ALL, ALL)


def at(climate, longitude, latitude, name=AIR):
    """The series in the cell that holds a point."""
    grid = climate.grid
    x, y = pyproj.Transformer.from_crs(4326, grid.crs, always_xy=True).transform(longitude, latitude)
    if pyproj.CRS(grid.crs).is_geographic:
        x = (x - grid.x_edges[0]) % 360 + grid.x_edges[0]
    assert grid.x_edges[0] < x < grid.x_edges[-1] and grid.y_edges[0] < y < grid.y_edges[-1]
    return values(climate, name)[:, np.searchsorted(grid.y_edges, y) - 1, np.searchsorted(grid.x_edges, x) - 1]


def dataset(times=2, lon=(103.7, 103.8, 103.9), lat=(1.3, 1.4), attrs=None, **variables):
    """A CF dataset. Each variable is (values, unit) or (values, unit, attributes); values broadcast."""
    times = pd.date_range("2024-04-01", periods=times, freq="h") if isinstance(times, int) else times
    shape = len(times), len(lat), len(lon)
    return xr.Dataset(
        {
            name: (
                ("time", "lat", "lon"),
                np.broadcast_to(data, shape).copy(),
                ({"units": unit} if unit else {}) | dict(*more),
            )
            for name, (data, unit, *more) in variables.items()
        },
        {"time": times, "lat": list(lat), "lon": list(lon)},
        attrs,
    )


@pytest.fixture
def kit(tmp_path):
    """Ways to make small climate files and to read them."""

    def save(data, name="grid.nc", **how):
        data.to_netcdf(tmp_path / name, **how)
        return tmp_path / name

    def netcdf(name="grid.nc", **contents):
        return save(dataset(**contents), name)

    def tiff(name, data, west=28000, north=39000, size=100, crs="EPSG:3414", descriptions=(), unit=None, **profile):
        data = np.array(data, profile.pop("dtype", "float32"), ndmin=3)
        profile = {"transform": rasterio.Affine(size, 0, west, 0, -size, north), "dtype": data.dtype} | profile
        with rasterio.open(
            tmp_path / name, "w", "GTiff", data.shape[2], data.shape[1], len(data), crs, **profile
        ) as out:
            out.write(data)
            for band, text in enumerate(descriptions, 1):
                out.set_band_description(band, text)
            if unit:
                out.units = [unit] * len(data)
        return tmp_path / name

    return SimpleNamespace(read=read, values=values, at=at, dataset=dataset, save=save, netcdf=netcdf, tiff=tiff)
