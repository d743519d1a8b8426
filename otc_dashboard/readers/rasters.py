"""Opening a GeoTIFF so that GDAL reads that one file and nothing else."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import rasterio
from rasterio.errors import NotGeoreferencedWarning, RasterioError
from rasterio.io import DatasetReader

from otc_dashboard.errors import InputError
from otc_dashboard.geometry.projection import LON_LAT, transformer
from otc_dashboard.readers import limits
from otc_dashboard.readers.crs import parsed, usable_crs
from otc_dashboard.readers.options import ReadOptions
from otc_dashboard.records import Floats

MAX_BLOCK_VALUES = 2**28
_ONE_FILE = {"GDAL_DISABLE_READDIR_ON_OPEN": "EMPTY_DIR", "GDAL_PAM_ENABLED": "NO", "GDAL_CACHEMAX": 128 * 2**20}


@contextmanager
def open_raster(path: Path, options: ReadOptions) -> Iterator[DatasetReader]:
    """A placed GeoTIFF, without its sidecar files. ``raster_crs`` gives its coordinate system."""
    limits.check_file(path)
    try:
        with rasterio.Env(**_ONE_FILE), _open(path) as raster:
            _check(raster, path.name)
            raster_crs(raster, options)
            yield raster
    except RasterioError:
        raise InputError(
            f"{path.name} cannot be read as a GeoTIFF: it is damaged, or of another format. Export it as a GeoTIFF."
        ) from None


def _open(path: Path) -> DatasetReader:
    with warnings.catch_warnings(action="ignore", category=NotGeoreferencedWarning):
        # An absolute path is never taken for an address.
        return rasterio.open(path.resolve(), driver="GTiff", GEOREF_SOURCES="INTERNAL")


def _check(raster: DatasetReader, name: str) -> None:
    if raster.tags(ns="OVERVIEWS"):
        raise InputError(f"{name} names another file as its overviews, which is never opened. Export it again.")
    if raster.transform.is_identity or raster.transform.is_degenerate:
        raise InputError(f"{name} does not say where it lies. Export it from your GIS as a GeoTIFF.")
    height, width = raster.block_shapes[0]
    limits.check_count(height * width, MAX_BLOCK_VALUES, "cells in one block", name, "Save it as a tiled GeoTIFF.")


def mapped(transform: rasterio.Affine, column: Floats, row: Floats) -> tuple[Floats, Floats]:
    a, b, c, d, e, f = transform[:6]
    return a * column + b * row + c, d * column + e * row + f


def raster_crs(raster: DatasetReader, options: ReadOptions) -> str:
    """The raster's own coordinate system, or else the one that the user gave."""
    if raster.crs and usable_crs(stated := str(raster.crs.to_wkt())):
        return stated
    if options.crs:
        parsed(options.crs)
        return options.crs
    name = Path(raster.name).name
    raise InputError(f"{name} does not state its coordinate system. Give it, as in --crs EPSG:3414.", "crs")


def describe_raster(path: Path, options: ReadOptions) -> dict[str, Any]:
    """Of a raster that names no climate variable. The figures are of its first band, read a block at a time."""
    total, count, low, high = 0.0, 0, np.inf, -np.inf
    with open_raster(path, options) as raster:
        for _, window in raster.block_windows(1):
            values = np.ma.masked_invalid(raster.read(1, window=window, masked=True, out_dtype="float64")).compressed()
            values = values * raster.scales[0] + raster.offsets[0]
            total, count = total + float(values.sum()), count + values.size
            low, high = float(values.min(initial=low)), float(values.max(initial=high))
        crs = raster_crs(raster, options)
        bounds = transformer(crs, LON_LAT).transform_bounds(*raster.bounds)
        size = {"rows": raster.height, "columns": raster.width, "bands": raster.count}
    note = (
        f"{path.name} names no climate variable. It can be given as --population if it counts people, as land use "
        "to the heat-island commands, or as a climate with --variable."
    )
    return {
        "kind": "raster",
        "source": path.name,
        **size,
        "crs": parsed(crs).name,
        "extent": dict(zip(("west", "south", "east", "north"), bounds, strict=True)),
        "values": {"sum": total, "mean": total / count, "min": low, "max": high} if count else {},
        "notes": [note],
    }
