"""What a climate holds, as plain values that JSON can carry."""

from typing import Any

import numpy as np

from otc_dashboard.readers.climate import grids
from otc_dashboard.readers.crs import parsed
from otc_dashboard.records import VARIABLES, Climate


def describe_climate(climate: Climate) -> dict[str, Any]:
    """Reads every value once, a block at a time. Means are unweighted, over all cells and steps."""
    grid, crs = climate.grid, parsed(climate.grid.crs)
    stamps = climate.times[[0, -1]]
    start, end = (f"{t}Z" if climate.resolution == "hours" else str(t.astype("M8[D]")) for t in stamps.astype("M8[s]"))
    code = crs.to_authority(min_confidence=100)
    method = crs.coordinate_operation.method_name if crs.coordinate_operation else crs.name
    return {
        "kind": "climate",
        "source": climate.source,
        "label": climate.label,
        "variables": {name: _variable(climate, name) for name in VARIABLES if name in climate.fields},
        "period": {"start": start, "end": end, "steps": len(climate.times), "step_hours": climate.step_hours},
        "timezone": climate.timezone,
        "resolution": climate.resolution,
        "grid": {
            "rows": grid.shape[0],
            "columns": grid.shape[1],
            "cell_size_m": [round(side, 2) for side in grids.cell_metres(grid)],
            "crs": ":".join(code) if code else grid.crs,
            "crs_name": crs.name if code else "Rotated pole" if crs.is_geographic and crs.is_derived else method,
            "bounds": dict(zip(("west", "south", "east", "north"), grids.bounds(grid), strict=True)),
        },
        "notes": list(climate.notes),
    }


def _variable(climate: Climate, name: str) -> dict[str, Any]:
    total, count, low, high = 0.0, 0, np.inf, -np.inf
    for steps in climate.blocks():
        values = climate.fields[name](steps, slice(None), slice(None))
        if (missing := np.isnan(values)).any():
            values = values[~missing]
        total, count = total + float(values.sum(dtype=float)), count + values.size
        low, high = float(values.min(initial=low)), float(values.max(initial=high))
    figures = {"mean": total / max(count, 1), "min": low, "max": high}
    return {
        **{figure: round(value, 5) if count else None for figure, value in figures.items()},
        "unit": VARIABLES[name][1],
        "origin": climate.origins.get(name, ""),
        "coverage": count / (len(climate.times) * climate.grid.size),
    }
