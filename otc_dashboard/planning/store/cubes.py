"""A climate variable as plain float32 values, step after step, inside an uncompressed archive."""

import os
import struct
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from math import prod
from pathlib import Path

import numpy as np

from otc_dashboard.errors import InputError
from otc_dashboard.records import Floats

ShareDone = Callable[[float], None]
"""Hears how much of the climate is stored."""

Stamp = tuple[int, int, int]
VALUE = np.dtype("<f4")


def stamp_of(status: os.stat_result) -> Stamp:
    """Changes when the file is replaced."""
    return status.st_ino, status.st_size, status.st_mtime_ns


@dataclass(frozen=True, eq=False)
class StoredCube:
    """Maps the archive for one read at a time, so that neither memory nor an open file is held."""

    path: Path
    stamp: Stamp
    offset: int
    shape: tuple[int, ...]

    def __call__(self, steps: slice, rows: slice, columns: slice) -> Floats:
        try:
            with self.path.open("rb") as file:
                if stamp_of(os.fstat(file.fileno())) == self.stamp:
                    return np.array(np.memmap(file, VALUE, "r", self.offset, self.shape)[steps, rows, columns])
        except FileNotFoundError:
            pass
        raise InputError("The study was replaced or deleted while it was in use. Open it again.")


def stored_cube(archive: zipfile.ZipFile, member: str, shape: tuple[int, ...]) -> StoredCube:
    assert archive.fp and archive.filename
    info, status = archive.getinfo(member), os.fstat(archive.fp.fileno())
    archive.fp.seek(info.header_offset)
    offset = info.header_offset + 30 + sum(struct.unpack("<26x2H", archive.fp.read(30)))  # past the member's header
    size = prod(shape) * VALUE.itemsize
    if info.compress_type != zipfile.ZIP_STORED or info.file_size != size or offset + size > status.st_size:
        raise ValueError(f"{member} does not fit the grid")
    return StoredCube(Path(archive.filename).resolve(), stamp_of(status), offset, shape)
