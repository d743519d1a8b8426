"""Small made-up places, in metres on UTM zone 48 north, near Singapore."""

import numpy as np
import pyproj
import shapely

from otc_dashboard import Scenario, Study, make_plan
from otc_dashboard.records import AIR, HUMIDITY, RADIANT, WIND, Climate, Grid, Layer, ZoneStats, fingerprint

CRS, EAST, NORTH = "EPSG:32648", 500_000, 150_000


class ArrayField:
    def __init__(self, values):
        self.values, self.reads = values, 0

    def __call__(self, steps, rows, columns):
        self.reads += 1
        return self.values[steps, rows, columns]


def climate(air, humidity=None, wind=None, radiant=None, *, shape=None, cell=1000, minutes=60, **more):
    """Each variable broadcasts to (steps, rows, columns). Row 0 is the southern one."""
    given = {AIR: air, HUMIDITY: humidity, WIND: wind, RADIANT: radiant}
    given = {name: np.asarray(values, dtype=np.float32) for name, values in given.items() if values is not None}
    shape = shape or np.broadcast_shapes((1, 1, 1), *(values.shape for values in given.values()))
    start = np.datetime64(more.pop("start", "2020-04-01T00:00"), "s")
    grid = more.pop(
        "grid", Grid(CRS, EAST + cell * np.arange(shape[2] + 1.0), NORTH + cell * np.arange(shape[1] + 1.0))
    )
    return Climate(
        grid,
        start + np.arange(shape[0]) * np.timedelta64(minutes, "m"),
        more.pop("timezone", "Asia/Singapore"),
        {name: ArrayField(np.broadcast_to(values, shape)) for name, values in given.items()},
        fingerprint(list(given), *given.values(), shape, grid.x_edges, grid.y_edges, start, minutes),
        "made up",
        minutes / 60,
        **more,
    )


def steps(*values):
    return np.reshape(values, (-1, 1, 1))


def box(west, south, east, north):
    """In km from the grid's south-western corner."""
    return shapely.box(EAST + 1000 * west, NORTH + 1000 * south, EAST + 1000 * east, NORTH + 1000 * north)


def layer(shapes, population=None, crs=CRS, **columns):
    people = None if population is None else np.array(population, dtype=float)
    columns = {name: np.array(values, dtype=float) for name, values in columns.items()}
    return Layer(tuple(shapes), np.array(list(shapes.values()), dtype=object), crs, "made up", people, columns)


def study(grid, zones, population=None, people=None, **columns):
    return Study("Test", grid, {"Zones": layer(zones, population, **columns)}, people)


def drawn(name, shape):
    lon, lat = pyproj.Transformer.from_crs(CRS, 4326, always_xy=True).transform(*shapely.get_coordinates(shape)[:-1].T)
    return {"id": name, "name": name, "ring": list(zip(lon.tolist(), lat.tolist(), strict=True))}


def stats(mean, variance, population=None, area_km2=None, **columns):
    names = tuple(f"Zone {number}" for number in range(len(mean)))
    area = np.ones(len(mean)) if area_km2 is None else np.array(area_km2, dtype=float)
    people = None if population is None else np.array(population, dtype=float)
    columns = {name: np.array(values, dtype=float) for name, values in columns.items()}
    return Study(
        "Test",
        stats=ZoneStats(names, np.array(mean, float), np.array(variance, float), area, people, "made up", columns),
    )


def plan(of, **settings):
    """With the generic measure, unless told otherwise."""
    return make_plan(of, Scenario.checked({"measures": "generic", **settings}))


def exact(of, **settings):
    """Every step, and no climate error."""
    return plan(of, **{"climate_error": "none", "steps": "all", **settings})


def column(made, key):
    return [zone[key] for zone in made.zones]
