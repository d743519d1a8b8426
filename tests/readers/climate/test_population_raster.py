import numpy as np
import pyproj
import pytest
import shapely

from otc_dashboard.errors import InputError
from otc_dashboard.readers.options import ReadOptions
from otc_dashboard.readers.population_raster import read_population_raster
from otc_dashboard.records import Grid


def grid(size, count, west=28000, north=39000):
    steps = size * np.arange(count + 1.0)
    return Grid("EPSG:3414", west + steps, north - steps[::-1])


def people(path, on, bounds=None):
    return read_population_raster(path, on, ReadOptions(), bounds)


def test_nine_cells_of_ten_make_ninety(kit):
    layer = people(kit.tiff("people.tif", np.full((3, 3), 10)), grid(300, 2))
    assert layer.population == pytest.approx([90])
    assert layer.shapes[0].bounds == (28000, 38700, 28300, 39000)


def test_a_coarse_pixel_is_shared_out(kit):
    layer = people(kit.tiff("people.tif", [[900, -99999]], size=300, nodata=-99999), grid(100, 6))
    assert layer.population == pytest.approx(np.full(9, 100))


def test_cells_that_cut_pixels_get_even_shares(kit):
    assert people(kit.tiff("people.tif", np.full((10, 10), 4)), grid(250, 4)).population == pytest.approx([25] * 16)


def test_the_total_is_kept_across_coordinate_systems(kit):
    counts = np.random.default_rng(0).integers(0, 50, (20, 20))
    path = kit.tiff("people.tif", counts, 103.84, 1.36, 1 / 1200, "EPSG:4326")
    layer = people(path, grid(300, 20))
    assert layer.population.sum() == pytest.approx(counts.sum())
    middle = pyproj.Transformer.from_crs(4326, 3414, always_xy=True).transform(103.84 + 1 / 120, 1.36 - 1 / 120)
    centres = shapely.get_coordinates(shapely.centroid(layer.shapes))
    assert np.average(centres, axis=0, weights=layer.population) == pytest.approx(middle, abs=50)


def test_a_town_stays_a_town_in_a_large_climate_cell(kit):
    layer = people(kit.tiff("people.tif", np.full((10, 10), 10)), grid(25_000, 1))
    assert layer.population.sum() == pytest.approx(1000)
    assert shapely.area(layer.shapes).sum() == pytest.approx(1e6)


def test_bounds_limit_the_area_and_may_pass_the_grid(kit):
    path = kit.tiff("people.tif", np.ones((10, 10)), 103.0, 2.0, 0.001, "EPSG:4326")
    on = Grid("EPSG:4326", np.array([103.0, 103.002]), np.array([1.998, 2.0]))
    assert people(path, on).population.sum() == pytest.approx(4)
    assert people(path, on, (103.0, 1.996, 103.006, 2.0)).population.sum() == pytest.approx(24)


def test_a_grid_across_the_date_line(kit):
    path = kit.tiff("people.tif", np.ones((2, 360)), -180, 1, 1, "EPSG:4326")
    on = Grid("EPSG:4326", np.arange(178.0, 183), np.array([-1.0, 0, 1]))
    assert people(path, on).population == pytest.approx(np.ones(8))
    assert people(path, on, (179, -1, -179, 1)).population == pytest.approx(np.ones(4))


def test_a_raster_of_another_place(kit):
    with pytest.raises(InputError, match=r"no people.*longitude 10\.0.*longitude 103"):
        people(kit.tiff("people.tif", [[5]], 10, 50, 0.01, "EPSG:4326"), grid(300, 2))
