"""Finding where a variable's cells are, by the CF conventions."""

from dataclasses import replace
from typing import Any

import numpy as np
import pyproj

from otc_dashboard.errors import InputError
from otc_dashboard.geometry.projection import LON_LAT
from otc_dashboard.readers.climate import grids
from otc_dashboard.readers.climate.grids import Placement
from otc_dashboard.readers.climate.sources import Source, Variable
from otc_dashboard.readers.crs import parsed, usable_crs
from otc_dashboard.readers.options import ReadOptions
from otc_dashboard.records import Floats, Grid

_MARKS = {
    "longitude": "longitude lon long lons xlong xlong_m nav_lon degrees_east degree_east degrees_e degree_e degreese",
    "latitude": "latitude lat lats xlat xlat_m nav_lat degrees_north degree_north degrees_n degree_n degreesn",
    "x": "x projection_x_coordinate grid_longitude rlon easting xc west_east",
    "y": "y projection_y_coordinate grid_latitude rlat northing yc south_north",
}
_EUROPEAN_GRID = "EPSG:3035"
_ROTATED = "rlon", "rlat", "grid_longitude", "grid_latitude"
_METRES = {"km": 1000.0, "kilometer": 1000.0, "kilometre": 1000.0, "m": 1.0, "meter": 1.0, "metre": 1.0}
_CRS_ATTRIBUTES = "crs_wkt", "spatial_ref", "esri_pe_string", "proj4", "proj4_params", "proj4text", "epsg_code", "crs"


def _find(among: list[Variable], what: str, dimensions: tuple[int, ...]) -> Variable | None:
    marks = set(_MARKS[what].split())
    barred = _ROTATED if len(what) > 1 else ()  # some rotated axes claim to be in degrees east
    return next(
        (v for v in among if len(v.dims) in dimensions and v.marks & marks and v.marks.isdisjoint(barred)), None
    )


def _pair(among: list[Variable], names: tuple[str, str], *dimensions: int) -> tuple[Variable, Variable] | None:
    x, y = (_find(among, name, dimensions) for name in names)
    return (x, y) if x and y and (x.dims == y.dims) == (len(x.dims) > 1) else None


def _coordinates(source: Source, variable: Variable) -> tuple[tuple[Variable, Variable] | None, ...]:
    """One-dimensional x and y, one-dimensional longitude and latitude, and the same for each cell."""
    among, degrees = source.coordinates(variable), ("longitude", "latitude")
    return _pair(among, ("x", "y"), 1), _pair(among, degrees, 1), _pair(among, degrees, 2, 3)


def horizontal(source: Source, variable: Variable) -> tuple[str, str]:
    """The names of the dimensions along rows and columns."""
    flat, degrees, curved = _coordinates(source, variable)
    if pair := degrees or flat:
        return pair[1].dims[0], pair[0].dims[0]
    if curved:
        return curved[0].dims[-2], curved[0].dims[-1]
    raise InputError(
        f"{variable.name} in {source.name} is not on a grid: its dimensions are {', '.join(variable.dims) or 'none'}. "
        "It needs longitude and latitude, or x and y, along two of them."
    )


def placement(source: Source, variable: Variable, options: ReadOptions) -> Placement:
    flat, degrees, curved = _coordinates(source, variable)
    crs = _stated_crs(source, variable)
    crs = crs if crs and usable_crs(crs) else None
    if flat and crs and not (degrees and parsed(crs).is_projected):
        return _straight(source, variable, flat, crs, options)
    if degrees:
        return _straight(source, variable, degrees, LON_LAT, options)
    if curved:
        return _curved(source, variable, curved, crs or options.crs, options)
    if flat and options.crs:
        return _straight(source, variable, flat, options.crs, options)
    raise InputError(f"{source.name} does not state its coordinate system. Give it, as in --crs EPSG:3414.", "crs")


def _stated_crs(source: Source, variable: Variable) -> str | None:
    names = [*variable.text("grid_mapping").replace(":", " ").split(), "spatial_ref", "crs", "rotated_pole"]
    mapping = next((dict(source.variables[name].attrs) for name in names if name in source.variables), {})
    for name in ("otc_crs", "crs_wkt", "spatial_ref"):
        if isinstance(mapping.get(name), str) and mapping[name]:
            return str(mapping[name])
    if "grid_mapping_name" in mapping:
        return _from_parameters(mapping)
    for attrs in (mapping, variable.attrs, source.attrs):
        for name in _CRS_ATTRIBUTES:
            if isinstance(attrs.get(name), str) and attrs[name].strip():
                return str(attrs[name])
    return None


def _from_parameters(mapping: dict[str, Any]) -> str | None:
    if str(mapping["grid_mapping_name"]) == "latitude_longitude":
        return LON_LAT
    # Naming the prime meridian spares a slow search of PROJ's database.
    try:
        return pyproj.CRS.from_cf({"longitude_of_prime_meridian": 0.0, **mapping}).to_wkt()
    except (pyproj.exceptions.CRSError, KeyError, TypeError, ValueError):
        return None


def _straight(
    source: Source, variable: Variable, pair: tuple[Variable, Variable], crs: str, options: ReadOptions
) -> Placement:
    system = parsed(crs)
    centres, widths, stated = [], [], []
    for axis, letter in zip(pair, "ij", strict=True):
        factor = 1.0
        if system.is_projected and (metres := _METRES.get(axis.text("units").lower().removesuffix("s"))):
            factor = metres / system.axis_info[0].unit_conversion_factor
        centres.append(axis.values().astype(float) * factor)
        width = variable.number(f"GRIB_{letter}DirectionIncrementInDegrees", 0) or _given_width(crs, options)
        bounds = source.variables.get(axis.text("bounds"))
        stated.append(edges := bounds.values().astype(float) * factor if bounds else None)
        widths.append(width if edges is None else float(np.ptp(edges)))
    found = grids.placed(crs, centres[0], centres[1], (widths[0], widths[1]), source.name)
    if found.cells:
        return found
    x_edges, y_edges = map(
        _stated_edges, stated, (found.grid.x_edges, found.grid.y_edges), (system.is_geographic, False)
    )
    return replace(found, grid=Grid(crs, x_edges, y_edges))


def _stated_edges(bounds: Floats | None, halfway: Floats, angular: bool) -> Floats:
    """The file's own cell bounds where they join up near the edges halfway between centres."""
    if bounds is None or bounds.size != 2 * len(halfway) - 2:
        return halfway
    lows, highs = np.sort(np.sort(bounds.reshape(-1, 2), axis=1), axis=0).T
    edges, widest = np.r_[lows, highs[-1]], np.diff(halfway).max()
    if angular:
        halfway = halfway + 360 * np.round((edges[0] - halfway[0]) / 360)
    joined = (np.diff(edges) > 0).all() and np.allclose(lows[1:], highs[:-1], rtol=0, atol=widest / 100)
    return edges if joined and np.abs(edges - halfway).max() <= widest else halfway


def _given_width(crs: str, options: ReadOptions) -> float | None:
    system = parsed(crs)
    unit = grids.METRES_A_DEGREE if system.is_geographic else system.axis_info[0].unit_conversion_factor
    return options.cell_size and options.cell_size / unit


def _curved(
    source: Source, variable: Variable, pair: tuple[Variable, Variable], crs: str | None, options: ReadOptions
) -> Placement:
    longitude, latitude = (_unmoving(source, axis) for axis in pair)
    if pair[0].dims[-2:] != horizontal(source, variable):
        longitude, latitude = longitude.T, latitude.T
    middle = np.nan_to_num([axis.flat[axis.size // 2] for axis in (longitude, latitude)])
    utm = f"EPSG:{(32601 if middle[1] >= 0 else 32701) + int((middle[0] + 180) % 360 // 6)}"
    for candidate in filter(None, (crs, LON_LAT, utm, _EUROPEAN_GRID)):
        parsed(candidate)
        if centres := grids.fitted(candidate, longitude, latitude):
            width = _given_width(candidate, options)
            return grids.placed(candidate, *centres, (width, width), source.name)
    return grids.resampled(longitude, latitude, source.name)


def _unmoving(source: Source, axis: Variable) -> Floats:
    """A coordinate of each cell, which WRF repeats at every step."""
    if len(axis.dims) == 2:
        return axis.values().astype(float)
    steps, rows, columns = axis.shape
    corner = axis.values((slice(0, steps), slice(0, 1), slice(0, 1)))
    if np.ptp(corner) > 1e-5:
        raise moves(source.name)
    return axis.values((slice(0, 1), slice(0, rows), slice(0, columns)))[0].astype(float)


def moves(name: str) -> InputError:
    return InputError(
        f"The grid of {name} moves from step to step, as a moving WRF nest does. Zones need cells that stay in place: "
        "use a fixed domain, such as the nest's parent."
    )
