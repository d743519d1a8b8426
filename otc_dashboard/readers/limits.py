"""How large an input may be. Each limit is well above what a large city brings."""

from pathlib import Path

from otc_dashboard.errors import InputError

GB = 1024**3
FILE_BYTES = 16 * GB
UNPACKED_BYTES = 16 * GB
STUDY_BYTES = 400 * GB
"""Of a stored study, whose climate is not compressed."""
PACKING_RATIO = 1000
"""Unpacked bytes to packed bytes. Only an archive made to fill a disk gets near it."""
MEMBERS = 200_000
TABLE_BYTES = GB
"""Of a table, or a vector file in text form, once unpacked: these are held in memory."""
ROWS = 20_000_000
COLUMNS = 16_384
ZONES = 50_000
POLYGONS = 2_000_000
VERTICES = 50_000_000
CELLS = 25_000_000
STEPS = 2_000_000
GRID_VALUES = 20_000_000_000
"""Cells times steps, of one variable."""
CHUNK_BYTES = GB
"""Of a part of a grid or raster that can only be read whole."""
PIXELS = 500_000_000
"""Of the part of a population raster that is read."""
STATION_VALUES = 200_000_000
"""Stations times time steps."""
STATION_CELLS = 250_000
"""Of the grid that stations are interpolated to."""


def check_count(count: int, limit: int, what: str, source: str, remedy: str, option: str | None = None) -> None:
    if count > limit:
        raise InputError(f"{source} has {count:,} {what}; the limit is {limit:,}. {remedy}", option)


def check_size(size: int, limit: int, source: str) -> None:
    if size > limit:
        raise InputError(
            f"{source} is larger than the limit of {limit / GB:g} GB. Cut it down to the place and period you need."
        )


def check_file(path: Path, limit: int = FILE_BYTES) -> None:
    """Refuse a path that is not a readable file with something in it, or is too large."""
    try:
        if path.is_dir():
            raise InputError(f"{path} is a folder. Give a file in it, or a zip archive of it.")
        if not path.is_file():
            raise InputError(f"There is no file at {path}. Check the name and the folder.")
        path.open("rb").close()
    except OSError as error:
        raise InputError(f"{path} cannot be opened: {error.strerror}.") from None
    size = path.stat().st_size
    if not size:
        raise InputError(f"{path.name} is empty. Save or download it again.")
    check_size(size, limit, path.name)
