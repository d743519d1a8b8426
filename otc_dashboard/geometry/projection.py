"""Moving shapes between coordinate systems, also across the date line."""

from functools import lru_cache

import numpy as np
import shapely
from pyproj import CRS, Proj, Transformer

from otc_dashboard.records import Floats, Shapes

LON_LAT = "EPSG:4326"
_LONGEST_EDGE = {True: 0.02, False: 2000.0}  # degrees or metres: shorter edges stay straight enough when moved
_MOST_CUTS = 500
_TRUE_AREA = 0.01


@lru_cache(maxsize=64)
def transformer(source: str, target: str) -> Transformer:
    return Transformer.from_crs(source, target, always_xy=True)


@lru_cache(maxsize=64)
def is_angular(crs: str) -> bool:
    return CRS(crs).is_geographic


@lru_cache(maxsize=64)
def _same(source: str, target: str) -> bool:
    return transformer(source, target).name == "noop"


def near(longitude: Floats, centre: float) -> Floats:
    """The same meridians, within half a turn of ``centre``."""
    return longitude - 360 * np.round((longitude - centre) / 360)


def middle(shapes: Shapes, crs: str) -> tuple[float, float]:
    """Longitude and latitude of the middle of the shapes."""
    west, south, east, north = shapely.bounds(shapes).T
    lon, lat = transformer(crs, LON_LAT).transform(np.r_[west, east], np.r_[south, north])
    known = np.isfinite(lon)
    if not known.any():
        return 0.0, 0.0
    return float(np.angle(np.exp(1j * np.radians(lon[known])).mean(), deg=True)), float(lat[known].mean())


def metric_crs(candidates: list[str], centre: tuple[float, float]) -> str:
    """The first of the systems that is in metres and true to area at ``centre``, or else an equal-area one there."""
    for crs in candidates:
        system = CRS(crs)
        in_metres = system.is_projected and system.axis_info[0].unit_conversion_factor == 1
        if in_metres and abs(Proj(system).get_factors(*centre).areal_scale - 1) < _TRUE_AREA:
            return crs
    return f"+proj=laea +lon_0={centre[0]:.2f} +lat_0={centre[1]:.2f} +datum=WGS84 +units=m +type=crs"


def move(shapes: Shapes, source: str, target: str, centre: tuple[float, float]) -> Shapes:
    """The shapes in another system. Longitudes are kept together around ``centre`` (longitude, latitude)."""
    if _same(source, target) and not is_angular(source):
        return shapes

    def together(points: Floats, crs: str) -> Floats:
        if not is_angular(crs):
            return points
        return np.column_stack([near(points[:, 0], transformer(LON_LAT, crs).transform(*centre)[0]), points[:, 1]])

    def project(points: Floats) -> Floats:
        return together(np.column_stack(transformer(source, target).transform(*points.T)), target)

    shapes = shapely.transform(shapes, lambda points: together(points, source))
    longest = np.maximum(_LONGEST_EDGE[is_angular(source)], shapely.length(shapes) / _MOST_CUTS)
    moved = shapely.transform(shapely.segmentize(shapes, longest), project)
    moved[~np.isfinite(shapely.area(moved))] = shapely.Polygon()  # beyond what the target system can show
    return moved


def mended(shapes: Shapes) -> Shapes:
    """Valid polygons, with every lobe of a ring that crosses itself."""
    invalid = ~shapely.is_valid(shapes)
    shapes = shapes.copy()
    shapes[invalid] = shapely.make_valid(shapes[invalid], method="structure", keep_collapsed=False)
    return shapes
