"""The catalogue as an editable grid."""

from typing import Any

import numpy as np

from otc_dashboard.planning.catalogue import RANGED, Measure
from otc_dashboard.planning.catalogue_tables import SWITCHES, TEXTS, Catalogue, checked_catalogue, heading_of
from otc_dashboard.readers import numbers

Row = dict[str, Any]

VIEWS = {
    "Main figures": ("unit", *RANGED, "capacity"),
    "Ranges": tuple(f"{figure}_{end}" for figure in RANGED for end in ("low", "high")),
    "Details": ("unit_area", "use", "growth", "dies_off", "source"),
}
_NUMBER = {"function": "params.value == null ? '' : params.value.toLocaleString('en', {maximumFractionDigits: 6})"}


def _column(name: str) -> dict[str, Any]:
    common = {
        "field": name,
        "headerName": heading_of(name),
        "headerTooltip": Measure.model_fields[name].description,
        "editable": True,
        "sortable": False,
    }
    if name in SWITCHES:
        return {**common, "cellDataType": "boolean", "width": 48 if name == "enabled" else 80}
    if name in TEXTS:
        flex = {"name": 2, "unit": 1, "source": 5}[name]
        return {**common, "cellDataType": "text", "cellClass": "editable", "flex": flex, "tooltipField": name}
    number = {"type": "numericColumn", "cellDataType": False, "valueFormatter": _NUMBER}
    return {**common, **number, "cellClass": ["editable", "ag-right-aligned-cell"], "flex": 1, "minWidth": 64}


def columns_of(view: str) -> list[dict[str, Any]]:
    return [_column(name) for name in ("enabled", "name", *VIEWS[view])]


def rows_of(catalogue: Catalogue) -> list[Row]:
    return [{"row": str(row), **dict(measure)} for row, measure in enumerate(catalogue, 1)]


def _typed(name: str, value: Any) -> Any:
    """What a cell holds; None where it is empty. Text that is no number is left for the check to refuse."""
    if not isinstance(value, str):
        return value
    if name in TEXTS or not value.strip():
        return value.strip() or None
    number = numbers.parse([value.strip()], lambda _cell: "point")[0][0]
    return value if np.isnan(number) else float(number)


def _moved_out(figures: Row, before: Measure) -> list[str]:
    """The figures that had a range, and now lie outside it."""
    spans = {figure: before.span(figure) for figure in RANGED if isinstance(figures.get(figure), int | float)}
    return [figure for figure, (low, _, high) in spans.items() if low < high and not low <= figures[figure] <= high]


def edited_catalogue(rows: list[Row], before: Catalogue) -> tuple[Catalogue, list[str]]:
    """The grid's measures, and notes. A figure that is moved out of its range loses that range."""
    typed, notes = {}, []
    for place, row in enumerate(rows):
        figures = {name: value for name in Measure.model_fields if (value := _typed(name, row.get(name))) is not None}
        for figure in _moved_out(figures, before[place]) if place < len(before) else ():
            figures |= {f"{figure}_low": None, f"{figure}_high": None}
            notes.append(
                f"{before[place].name}: the {figure} left its range, so it has none now. Add one under Ranges."
            )
        typed[f"Row {place + 1}"] = figures
    return checked_catalogue(typed), notes
