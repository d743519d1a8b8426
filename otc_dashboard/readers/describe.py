"""What was understood of a file of zones, stations or figures, ready to be shown or written as JSON."""

from typing import Any, Literal

import numpy as np
import pyproj
import shapely

from otc_dashboard.geometry import projection
from otc_dashboard.readers import index_table, names
from otc_dashboard.readers.people import age_bands
from otc_dashboard.readers.stations import columns
from otc_dashboard.readers.stations.series import is_series
from otc_dashboard.readers.stations.units import quantity
from otc_dashboard.readers.tables import Table
from otc_dashboard.records import AIR, Floats, Layer, Stations

TableKind = Literal["stations", "station coordinates", "zone statistics", "people", "index table", "table"]


def table_kind(table: Table) -> TableKind:
    """What a table is for, judged by its columns. A plain "table" is none of the others."""
    counts_people = bool(names.population_columns(table.headers) or age_bands(table.headers))
    if table.find("mean") and table.find("variance", "var"):
        return "zone statistics"
    if counts_people or table.find(table.options.population_column or ""):
        return "people"
    if is_series(table):
        return "stations"
    if columns.coordinates(table):
        return "station coordinates"
    if all(map(table.is_numeric, table.headers)):
        if index_table.is_chart(table) or AIR in index_table.input_columns(table):
            return "index table"
    elif any(names.is_total(header) and table.is_numeric(header) for header in table.headers):
        return "people"
    return "table"


def describe_table(table: Table) -> dict[str, Any]:
    return {
        "kind": table_kind(table),
        "source": table.source,
        "rows": len(table),
        "columns": table.headers,
        "numeric_columns": list(filter(table.is_numeric, table.headers)),
        "notes": list(table.notes),
    }


def describe_layer(layer: Layer) -> dict[str, Any]:
    centre = projection.middle(layer.shapes, layer.crs)
    metric = projection.move(layer.shapes, layer.crs, projection.metric_crs([layer.crs], centre), centre)
    outline = projection.move(shapely.convex_hull(layer.shapes), layer.crs, projection.LON_LAT, centre)
    return {
        "kind": "zones",
        "source": layer.source,
        "count": len(layer.names),
        "names": list(layer.names),
        "crs": pyproj.CRS(layer.crs).name,
        "extent": dict(
            zip(("west", "south", "east", "north"), map(_number, shapely.total_bounds(outline)), strict=True)
        ),
        "area_km2": float(shapely.area(metric).sum() / 1e6),
        "population": None if layer.population is None else float(layer.population.sum()),
        "columns": list(layer.columns),
        "notes": list(layer.notes),
    }


def describe_stations(stations: Stations) -> dict[str, Any]:
    places = zip(stations.names, stations.longitude, stations.latitude, strict=True)
    return {
        "kind": "stations",
        "source": stations.source,
        "count": len(stations.names),
        "stations": [{"name": name, "longitude": _number(x), "latitude": _number(y)} for name, x, y in places],
        "start": f"{stations.times[0].astype('M8[s]')}Z",
        "end": f"{stations.times[-1].astype('M8[s]')}Z",
        "steps": len(stations.times),
        "step_hours": stations.step_hours,
        "timezone": stations.timezone,
        "variables": {variable: _summary(variable, values) for variable, values in stations.values.items()},
        "notes": list(stations.notes),
    }


def _summary(variable: str, values: Floats) -> dict[str, Any]:
    known = values[np.isfinite(values)]
    summary = {"unit": quantity(variable).unit, "coverage": known.size / values.size}
    if variable == columns.DIRECTION or not known.size:
        return summary
    return summary | {"mean": float(known.mean()), "min": float(known.min()), "max": float(known.max())}


def _number(value: float) -> float | None:
    return float(value) if np.isfinite(value) else None
