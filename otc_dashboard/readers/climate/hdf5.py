"""The HDF5 beneath NetCDF-4: checking that a file holds all its data, and reading it without listing its variables."""

from dataclasses import dataclass
from typing import Any

import h5py
import numpy as np
from h5py import h5d, h5l, h5o, h5z
from numpy.typing import NDArray

from otc_dashboard.readers.climate.sources import Box, File, damaged, points_elsewhere


def plain_arrays(file: File) -> dict[str, tuple[int, ...]]:
    """The shape of each array that ``Array`` can read.

    Refuses links, external storage and virtual datasets, all of which the NetCDF library would follow.
    """
    shapes: dict[str, tuple[int, ...]] = {}

    def leads_out(name: bytes, link: Any) -> bool | None:
        if link.type != h5l.TYPE_HARD:
            return True
        item = h5o.open(root.id, name)
        if isinstance(item, h5d.DatasetID):
            layout = item.get_create_plist()
            if layout.get_layout() == h5d.VIRTUAL or layout.get_external_count():
                return True
            if all(h5z.filter_avail(layout.get_filter(n)[0]) for n in range(layout.get_nfilters())):
                shapes[name.decode(errors="replace")] = item.shape
        return None

    try:
        with h5py.File(file.path) as root:
            found = root.id.links.visit(leads_out, info=True)
    except (OSError, RuntimeError, KeyError, ValueError, SystemError):
        raise damaged(file.path.name, "NetCDF") from None
    if found:
        raise points_elsewhere(file.path.name)
    return shapes


@dataclass(frozen=True)
class Array:
    file: File
    name: str

    def __call__(self, box: Box) -> NDArray[Any]:
        try:
            with h5py.File(self.file.unchanged()) as root:
                return np.asarray(root[self.name][box])
        except (OSError, RuntimeError, KeyError):
            raise damaged(self.file.path.name, "NetCDF") from None
