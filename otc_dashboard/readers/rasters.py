"""Opening a GeoTIFF so that GDAL reads that one file and nothing else."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import rasterio
from rasterio.errors import NotGeoreferencedWarning, RasterioError
from rasterio.io import DatasetReader

from otc_dashboard.errors import InputError
from otc_dashboard.readers import limits
from otc_dashboard.readers.crs import parsed, unstated, usable_crs
from otc_dashboard.readers.options import ReadOptions
from otc_dashboard.records import Floats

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
    limits.check_count(
        height * width, limits.CHUNK_BYTES // 4, "cells in one block", name, "Save it as a tiled GeoTIFF."
    )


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
    raise unstated(Path(raster.name).name)
