"""Storing a ``Climate`` as one CF NetCDF file."""

import json
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from otc_dashboard.files import replacing
from otc_dashboard.readers.climate.reading import FORMAT
from otc_dashboard.readers.climate.sources import LOCK
from otc_dashboard.readers.crs import parsed
from otc_dashboard.records import AIR, HUMIDITY, RADIANT, VARIABLES, WIND, Climate, Grid

_ATTRIBUTES = {
    AIR: {"units": "degC", "standard_name": AIR},
    HUMIDITY: {"units": "%", "standard_name": HUMIDITY},
    WIND: {"units": "m s-1", "standard_name": WIND, "long_name": "wind speed at 10 m"},
    RADIANT: {"units": "degC", "long_name": "mean radiant temperature"},
}


def write_climate(climate: Climate, path: Path, progress: Callable[[float], None] | None = None) -> None:
    """Write block by block, whole or not at all. ``progress`` hears the share that is done, and may raise to stop.

    Steps follow each other uncompressed, so that a block of them is one read from the disk.
    """
    import netCDF4

    names = [name for name in VARIABLES if name in climate.fields]
    with replacing(path) as scratch:
        with LOCK:
            dataset = netCDF4.Dataset(scratch.resolve(), "w")
        try:
            with LOCK:
                _define(dataset, climate, names)
            for steps in climate.blocks():
                for name in names:
                    values = climate.fields[name](steps, slice(None), slice(None))
                    with LOCK:
                        dataset[name][steps] = values
                if progress:
                    progress(steps.stop / len(climate.times))
        finally:
            with LOCK:
                dataset.close()


def _define(dataset: Any, climate: Climate, names: list[str]) -> None:
    about = {"source": climate.source, "origins": dict(climate.origins), "notes": climate.notes}
    dataset.setncatts(
        {
            "Conventions": "CF-1.10",
            "otc_format": FORMAT,
            "otc_about": json.dumps(about),
            "timezone": climate.timezone,
            "caveat": climate.label,
        }
    )
    dataset.set_fill_off()
    dataset.createDimension("time", len(climate.times))
    time = dataset.createVariable("time", "i8", ("time",))
    time.setncatts(
        {
            "units": "seconds since 1970-01-01",
            "calendar": "proleptic_gregorian",
            "step_hours": float(climate.step_hours),
        }
    )
    time[:] = climate.times.astype("M8[s]").astype(np.int64)
    _define_grid(dataset, climate.grid)
    method = "time: point" if climate.resolution == "hours" else "time: mean"
    for name in names:
        variable = dataset.createVariable(name, "f4", ("time", "y", "x"), contiguous=True)
        variable.setncatts(_ATTRIBUTES[name] | {"grid_mapping": "crs", "cell_methods": method})
        variable.set_auto_maskandscale(False)


def _define_grid(dataset: Any, grid: Grid) -> None:
    crs = parsed(grid.crs)
    with warnings.catch_warnings(action="ignore"):
        dataset.createVariable("crs", "i1").setncatts(crs.to_cf() | {"otc_crs": grid.crs})
    dataset.createDimension("side", 2)
    axes = {attrs["axis"].lower(): attrs for attrs in crs.cs_to_cf()}
    for name, centres, edges in zip("xy", grid.centres(), (grid.x_edges, grid.y_edges), strict=True):
        dataset.createDimension(name, len(centres))
        axis = dataset.createVariable(name, "f8", (name,))
        axis.setncatts(axes.get(name, {}) | {"bounds": f"{name}_bounds"})
        axis[:] = centres
        dataset.createVariable(f"{name}_bounds", "f8", (name, "side"))[:] = np.c_[edges[:-1], edges[1:]]
