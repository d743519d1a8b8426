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

from otc_dashboard.readers.climate.sources import Box, File, Source, Variable, damaged, points_elsewhere

LOCK = threading.RLock()
"""The NetCDF library serves one thread at a time."""

_SMALL = 20_000  # coordinates up to this size are read while the file is open anyway


def open_netcdf(path: Path) -> list[Source]:
    file = File.at(path)
    with path.open("rb") as content:
        classic = content.read(3) == b"CDF"
    if not classic:
        _check_self_contained(file.path)
    with _opened(file) as dataset:
        stored = dataset.variables.values()
        # The library reads zeros past the end of a classic file.
        if classic and sum(math.prod(v.shape) * v.dtype.itemsize for v in stored) > file.size:
            raise damaged(path.name, "NetCDF")
        variables = {v.name: _variable(file, v) for v in stored}
        attrs = dataset.__dict__
    return [Source(path.name, attrs, variables, file.digest())]


def _variable(file: File, stored: Any) -> Variable:
    chunking = stored.chunking()
    chunks = tuple(chunking) if isinstance(chunking, list) else None
    wanted = stored.name in stored.dimensions or stored.name in ("Times", "XTIME")
    held = wanted and 0 < math.prod(stored.shape) <= _SMALL and math.prod(chunks or ()) <= 100 * _SMALL
    read = np.asarray(stored[...]).__getitem__ if held else _Array(file, stored.name)
    return Variable(stored.name, stored.dimensions, stored.shape, stored.__dict__, read, chunks)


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


def _check_self_contained(path: Path) -> None:
    """Refuse links, external storage and virtual datasets, all of which the NetCDF library would follow."""
    from h5py import h5d, h5f, h5l, h5o

    def leads_out(name: bytes, link: Any) -> bool | None:
        if link.type != h5l.TYPE_HARD:
            return True
        item = h5o.open(root, name)
        if not isinstance(item, h5d.DatasetID):
            return None
        layout = item.get_create_plist()
        return layout.get_layout() == h5d.VIRTUAL or layout.get_external_count() > 0 or None

    try:
        root = h5f.open(bytes(path), h5f.ACC_RDONLY)
        try:
            found = root.links.visit(leads_out, info=True)
        finally:
            root.close()
    except (OSError, RuntimeError, KeyError, ValueError, SystemError):
        raise damaged(path.name, "NetCDF") from None
    if found:
        raise points_elsewhere(path.name)
