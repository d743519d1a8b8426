"""Finding and opening climate files, alone or in folders and zip archives."""

import tempfile
import zipfile
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

from otc_dashboard.errors import InputError
from otc_dashboard.readers import archives, limits
from otc_dashboard.readers.climate.raster_names import names_climate
from otc_dashboard.readers.climate.sources import Source
from otc_dashboard.readers.options import ReadOptions
from otc_dashboard.readers.signatures import HEAD_BYTES, file_format, format_of

_FORMATS = "netcdf", "grib", "geotiff"
_ZARR_MARKS = ".zgroup", "zarr.json"


def _is_zarr(folder: Path) -> bool:
    return any((folder / mark).exists() for mark in _ZARR_MARKS)


def _climate_in(folder: Path) -> list[Path]:
    """The Zarr stores and climate files at any depth. Links are not followed."""
    if _is_zarr(folder):
        return [folder]
    found = []
    for path in sorted(folder.iterdir()):
        if path.is_symlink() or path.name.startswith("."):
            continue
        if path.is_dir():
            found += _climate_in(path)
        elif path.is_file() and file_format(path) in _FORMATS:
            found.append(path)
    return found


def is_climate_file(path: Path) -> bool:
    """Whether a file, folder or archive is gridded climate. A GeoTIFF is if its name or a band names a variable."""
    try:
        if path.is_dir():
            return any(inner.is_dir() or is_climate_file(inner) for inner in _climate_in(path))
        kind = file_format(path) if path.is_file() else None
        if kind == "zip":
            with zipfile.ZipFile(path) as archive:
                return any(_is_climate_member(archive, member) for member in archives.members(archive, path))
        if kind == "geotiff" and not names_climate(path.stem):
            from otc_dashboard.readers.climate.geotiff import band_names

            return any(map(names_climate, band_names(path)))
    except (InputError, *archives.DAMAGE):
        return False
    return kind in _FORMATS


def _is_climate_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bool:
    name = PurePosixPath(member.filename)
    with archive.open(member) as content:
        kind = format_of(content.read(HEAD_BYTES))
    return name.name in _ZARR_MARKS or kind in ("netcdf", "grib") or (kind == "geotiff" and names_climate(name.stem))


def open_sources(path: Path, options: ReadOptions) -> list[Source]:
    if path.is_dir():
        return _open_folder(path, path.resolve().name, options)
    limits.check_file(path)
    match file_format(path):
        case "netcdf":
            from otc_dashboard.readers.climate.netcdf import open_netcdf

            return open_netcdf(path)
        case "grib":
            from otc_dashboard.readers.climate.grib import open_grib

            return open_grib(path)
        case "geotiff":
            from otc_dashboard.readers.climate.geotiff import open_geotiff

            return open_geotiff(path, options)
        case "zip":
            return _open_archive(path, options)
    raise InputError(
        f"{path.name} is not a climate grid. Give NetCDF, WRF output, GRIB, Zarr or GeoTIFF, or a zip archive of them."
    )


def _open_folder(folder: Path, name: str, options: ReadOptions) -> list[Source]:
    sources = []
    for path in _climate_in(folder):
        if path.is_dir():
            from otc_dashboard.readers.climate.zarr_stores import open_zarr

            sources += open_zarr(path, name if path == folder else path.name)
        else:
            sources += open_sources(path, options)
    if not sources:
        raise InputError(f"{name} holds no climate grid. It needs NetCDF, WRF output, GRIB, Zarr or GeoTIFF files.")
    # SOLWEIG writes Tmrt_average.tif beside its hours.
    return [source for source in sources if "undated" not in source.data.attrs] or sources


_LENT: set["_Unpacked"] = set()


class _Unpacked:
    """A scratch folder that lasts as long as its fields do, or as the process once another may be reading it."""

    def __init__(self) -> None:
        self.folder = tempfile.TemporaryDirectory(prefix="otc-climate-")

    def __reduce__(self) -> tuple[Any, ...]:
        _LENT.add(self)
        return str, ()


def _open_archive(path: Path, options: ReadOptions) -> list[Source]:
    unpacked = _Unpacked()
    archives.unpack(path, Path(unpacked.folder.name))
    sources = _open_folder(Path(unpacked.folder.name), path.name, options)
    return [replace(source, file=replace(source.file, folder=unpacked)) for source in sources]
