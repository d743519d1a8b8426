from dataclasses import replace
from pathlib import Path

import netCDF4
import numpy as np
import pytest
import xarray as xr

from otc_dashboard.errors import InputError
from otc_dashboard.readers.climate import write_climate
from otc_dashboard.records import AIR, Grid


def assert_same(kit, found, expected):
    for name in ["timezone", "source", "step_hours", "resolution", "origins", "label", "notes"]:
        assert getattr(found, name) == getattr(expected, name)
    assert (found.grid.crs, list(found.fields)) == (expected.grid.crs, list(expected.fields))
    np.testing.assert_array_equal(found.times, expected.times)
    np.testing.assert_array_equal(found.grid.x_edges, expected.grid.x_edges)
    np.testing.assert_array_equal(found.grid.y_edges, expected.grid.y_edges)
    for name in expected.fields:
        np.testing.assert_array_equal(kit.values(found, name), kit.values(expected, name))


@pytest.mark.parametrize(
    "name",
    [
        "wrf_d01_allvars_cropped.nc",
        "era5_london_2013_10.nc",
        "cordex_eur11_tas_2091_01.nc",
        "A1B_north_america.nc",
        "Tmrt_2023_172_1400D.tif",
    ],
)
def test_published_grids_come_back_whole(shared, kit, tmp_path, name):
    climate = kit.read(shared / "grids" / name)
    write_climate(climate, tmp_path / "stored.nc")
    assert_same(kit, kit.read(tmp_path / "stored.nc", stamps="+08:00", wind_height=2), climate)


@pytest.mark.parametrize(
    ("crs", "x_edges"),
    [("EPSG:3414", [0, 100, 1000, 1100]), ("EPSG:4326", [225, 226, 227, 228]), ("EPSG:2263", [1, 2, 3, 4])],
)
def test_any_climate_comes_back_whole(kit, tmp_path, crs, x_edges):
    climate = replace(
        kit.read(kit.netcdf(lat=[1.3], tas=([30, 31, np.nan], "degC"), wind=(2, "m/s"))),
        grid=Grid(crs, np.array(x_edges, float), np.array([10.0, 60.0])),
        label="Synthetic climate",
        notes=("강남구", "Two\nlines"),
        timezone="UTC",
    )
    heard = []
    write_climate(climate, tmp_path / "stored.nc", heard.append)
    assert_same(kit, kit.read(tmp_path / "stored.nc"), climate)
    assert heard == [1]
    with xr.open_dataset(tmp_path / "stored.nc") as plain:
        assert plain[AIR].sel(time="2024-04-01T01").mean() == 30.5


def test_a_write_that_is_stopped_leaves_nothing(kit, tmp_path):
    def stop(share):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write_climate(kit.read(kit.netcdf(tas=(30, "degC"))), tmp_path / "stored.nc", stop)
    assert [path.name for path in tmp_path.iterdir()] == ["grid.nc"]


def test_format_1_stays_readable_and_a_newer_one_is_refused(kit, tmp_path):
    frozen = Path(__file__).with_name("format_1.nc")
    climate = kit.read(frozen)
    assert kit.values(climate)[1].tolist() == [[30, 31, 32]] * 2
    assert (climate.source, climate.label, climate.timezone) == ("grid.nc", "Synthetic climate", "Asia/Singapore")
    (newer := tmp_path / "newer.nc").write_bytes(frozen.read_bytes())
    with netCDF4.Dataset(newer, "a") as data:
        data.otc_format = 2
    with pytest.raises(InputError, match="newer"):
        kit.read(newer)
