"""NetCDF files, classic or HDF5."""

import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import netCDF4
import numpy as np
from numpy.typing import NDArray

from otc_dashboard.readers.climate.sources import Box, File, Reader, Source, Variable, damaged

LOCK = threading.RLock()
"""The NetCDF library serves one thread at a time."""


def open_netcdf(path: Path) -> list[Source]:
    file = File.at(path)
    with path.open("rb") as content:
        start = content.read(4)
    readers: dict[tuple[str, tuple[int, ...]], Reader] = {}
    if not start.startswith(b"CDF"):
        from otc_dashboard.readers.climate import hdf5

        readers = {(name, shape): hdf5.Array(file, name) for name, shape in hdf5.plain_arrays(file).items()}
    with _opened(file) as dataset:
        # The library reads zeros past the end of a classic file.
        if start.startswith(b"CDF") and file.size < _classic_size(dataset, start[3]):
            raise damaged(path.name, "NetCDF")
        variables = {}
        for name, stored in dataset.variables.items():
            shape, chunks = stored.shape, stored.chunking()
            read = (
                readers.get((name, shape)) if name not in dataset.dimensions or stored.dimensions == (name,) else None
            )
            chunks = tuple(chunks) if isinstance(chunks, list) else None
            variables[name] = Variable(
                name, stored.dimensions, shape, stored.__dict__, read or _Array(file, name), chunks
            )
        return [Source(path.name, dataset.__dict__, variables, file.digest)]


def _classic_size(dataset: Any, version: int) -> int:
    """The least that a whole file takes, by the format's specification: its header and its values."""
    count, offset = 8 if version == 5 else 4, 4 if version == 1 else 8

    def counted(size: int) -> int:
        return count + size + -size % 4

    def attributes(owner: Any) -> int:
        sizes = {name: len(v) if isinstance(v, str | bytes) else v.nbytes for name, v in owner.__dict__.items()}
        return 4 + count + sum(counted(len(name)) + 4 + counted(size) for name, size in sizes.items())

    size = 12 + 3 * count + attributes(dataset) + sum(counted(len(name)) + count for name in dataset.dimensions)
    for name, stored in dataset.variables.items():
        size += counted(len(name)) + count * (stored.ndim + 2) + attributes(stored) + 4 + offset
        size += math.prod(stored.shape) * stored.dtype.itemsize
    return size


@dataclass(frozen=True)
class _Array:
    file: File
    name: str

    def __call__(self, box: Box) -> NDArray[Any]:
        with _opened(self.file) as dataset:
            return np.asarray(dataset.variables[self.name][box or ...])


@contextmanager
def _opened(file: File) -> Iterator[Any]:
    """The file is open for one read only, so that it can be replaced or deleted at any time."""
    path = file.unchanged()  # absolute, so never taken for an address
    try:
        with LOCK, netCDF4.Dataset(path) as dataset:
            dataset.set_auto_maskandscale(False)
            dataset.set_auto_chartostring(False)
            yield dataset
    except (OSError, RuntimeError, UnicodeError, AttributeError):
        raise damaged(path.name, "NetCDF") from None
