"""Telling a file's format from its first bytes."""

import re
from pathlib import Path

HEAD_BYTES = 4096
_BLANK = rb"(\xef\xbb\xbf)?[\s\x1e]*"
_SIGNATURES = {
    "netcdf": rb"CDF[\x01\x02\x05]|\x89HDF\r\n\x1a\n",
    "geotiff": rb"II[*+]\0|MM\0[*+]",
    "zip": rb"PK\x03\x04|PK\x05\x06",
    "gzip": rb"\x1f\x8b",
    "old workbook": rb"\xd0\xcf\x11\xe0",
    "shapefile": rb"\0\0\x27\x0a",
    "sqlite": rb"SQLite format 3\0",
    "flatgeobuf": rb"fgb.fgb\0|fgb\x03fgb\x01",
    "grib": rb".{0,248}GRIB...[\x01\x02]",  # a bulletin heading may come first
    "json": _BLANK + rb"\{",
    "xml": _BLANK + rb"<(?i:\?xml|kml|ogr)",
    "markup": _BLANK + rb"<",  # or a table whose first header is "<5"
}


def format_of(head: bytes) -> str | None:
    return next((name for name, start in _SIGNATURES.items() if re.match(start, head, re.DOTALL)), None)


def head_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(HEAD_BYTES)


def file_format(path: Path) -> str | None:
    return format_of(head_of(path))
