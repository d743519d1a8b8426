"""The Measures page's callbacks. The scenario holds the catalogue, and the grid follows it."""

from typing import Any

from dash import Dash, Input, Output, State, ctx, dcc, no_update
from dash.exceptions import PreventUpdate

from otc_dashboard.errors import InputError
from otc_dashboard.planning.catalogue import CATALOGUE, MOST_MEASURES, Measure
from otc_dashboard.planning.catalogue_tables import Catalogue, catalogue_rows, read_capacities, read_catalogue
from otc_dashboard.planning.plan import Plan, make_plan
from otc_dashboard.readers.options import ReadOptions
from otc_dashboard.records import distinct
from otc_dashboard.reports.delimited import csv_bytes
from otc_dashboard.views.blocks import Section, Text
from otc_dashboard.views.measures import catalogue_hint, comparison_section, purchases_section
from otc_dashboard.views.measures_catalogue import capacities_note
from otc_dashboard.web import ids
from otc_dashboard.web.blocks import draw, warning
from otc_dashboard.web.context import Request, changed_settings, plan_for
from otc_dashboard.web.measures.grid import Row, columns_of, edited_catalogue, rows_of
from otc_dashboard.web.measures.layout import SLUG
from otc_dashboard.web.measures.treasury import TREASURY
from otc_dashboard.web.page import fill_sections
from otc_dashboard.web.small_files import as_file
from otc_dashboard.wording import count

Change = tuple[dict[str, Any], list[str]]
"""The settings that an action changes, and what to say of it."""

_GENERIC = "The plan uses the generic measure, so this catalogue plays no part. See “What money buys” in the settings."
_ADDED = "Give it a name, its effect, its cost and its capacity. It is not bought until it has an effect."


def _purchases(plan: Plan) -> list[Section]:
    return [*([comparison_section(plan)] if plan.offer.measures else []), purchases_section(plan)]


def _with_catalogue(plan: Plan, catalogue: Catalogue, names: dict[str, str] | None = None) -> dict[str, Any]:
    """Capacities follow their measures: to any new ``names``, or out of the scenario."""
    names = names or {measure.name: measure.name for measure in catalogue}
    capacities = {
        zone: kept
        for zone, own in plan.asked.capacities.items()
        if (kept := {names[name]: units for name, units in own.items() if name in names})
    }
    return {"catalogue": catalogue, "capacities": capacities}


def _edit(plan: Plan, rows: list[Row]) -> Change:
    before = plan.asked.catalogue
    catalogue, notes = edited_catalogue(rows, before)
    names = {old.name: new.name for old, new in zip(before, catalogue, strict=False)}
    return _with_catalogue(plan, catalogue, names), notes


def _add(plan: Plan) -> Change:
    catalogue = plan.asked.catalogue
    if len(catalogue) == MOST_MEASURES:
        raise InputError(f"A catalogue holds at most {MOST_MEASURES} measures. Remove one first.")
    name = distinct((*(measure.name for measure in catalogue), "New measure"))[-1]
    return {"catalogue": (*catalogue, Measure(name=name, cost=100, capacity=10_000))}, [_ADDED]


def _remove(plan: Plan, name: str) -> Change:
    if not (kept := tuple(measure for measure in plan.asked.catalogue if measure.name != name)):
        raise InputError("The catalogue needs one measure at least.")
    return _with_catalogue(plan, kept), [f"Removed {name}."]


def _load_catalogue(plan: Plan, upload: str, name: str) -> Change:
    with as_file(upload, name) as path:
        catalogue, notes = read_catalogue(path, ReadOptions())
    return _with_catalogue(plan, catalogue), [f"Read {count(len(catalogue), 'measure')}.", *notes]


def _load_capacities(plan: Plan, upload: str, name: str) -> Change:
    with as_file(upload, name) as path:
        capacities, notes = read_capacities(path, plan.zoning, plan.asked.catalogue, ReadOptions())
    return {"capacities": capacities}, [f"Read capacities for {count(len(capacities), 'zone')}.", *notes]


def _act(trigger: str, value: Any, plan: Plan, rows: list[Row], file_names: list[str]) -> Change:
    actions = {
        "catalogue": lambda: _edit(plan, rows),
        "catalogue-add": lambda: _add(plan),
        "catalogue-remove": lambda: _remove(plan, value),
        "catalogue-file": lambda: _load_catalogue(plan, value, file_names[0]),
        "capacities-file": lambda: _load_capacities(plan, value, file_names[1]),
        "capacities-clear": lambda: ({"capacities": {}}, []),
        "catalogue-restore": lambda: ({"catalogue": CATALOGUE, "capacities": {}}, ["Restored the built-in catalogue."]),
    }
    return actions[trigger]()


def _change(_triggers: Any, rows: list[Row], file_names: list[str], request: Request | None) -> dict[str, Any]:
    """A change is tried on the last good plan, and reaches the scenario only if it gives a plan too."""
    if len(ctx.triggered) != 1 or not (value := ctx.triggered[0]["value"]) or request is None:
        raise PreventUpdate
    plan, emptied = plan_for(request), [None, None, None]
    try:
        changes, notes = _act(ctx.triggered_id, value, plan, rows, file_names)
        scenario = make_plan(plan.study, plan.asked.but(**changes)).asked
    except InputError as error:
        message = warning(f"{error} Nothing was changed.")
        return {"change": no_update, "rows": rows_of(plan.asked.catalogue), "message": message, "emptied": emptied}
    return {
        "change": {"set": {name: changed_settings(scenario).get(name) for name in changes}},
        "rows": rows_of(scenario.catalogue),
        "message": draw(Text(" ".join(notes))) if notes else None,
        "emptied": emptied,
    }


def _follow(request: Request | None) -> tuple[Any, ...]:
    if request is None:
        raise PreventUpdate
    plan = plan_for(request)
    catalogue, note = plan.asked.catalogue, capacities_note(plan)
    lead = catalogue_hint(plan).replace("It buys", "The plan buys", 1) if plan.offer.measures else _GENERIC
    return rows_of(catalogue), [measure.name for measure in catalogue], lead, note, not note


def register(app: Dash) -> None:
    fill_sections(app, SLUG, _purchases)
    TREASURY.register(app, SLUG, second=True)
    app.callback(Output("catalogue", "columnDefs"), Input("catalogue-view", "value"), prevent_initial_call=True)(
        columns_of
    )
    app.callback(
        Output("catalogue", "rowData"),
        Output("catalogue-remove", "data"),
        Output("measures-lead", "children"),
        Output("capacities-note", "children"),
        Output("capacities-row", "hidden"),
        Input(ids.page_request(SLUG), "data"),
    )(_follow)
    once = [("catalogue-remove", "value"), ("catalogue-file", "contents"), ("capacities-file", "contents")]
    app.callback(
        output={
            "change": Output(ids.CHANGE, "data", allow_duplicate=True),
            "rows": Output("catalogue", "rowData", allow_duplicate=True),
            "message": Output("catalogue-message", "children"),
            "emptied": [Output(*source) for source in once],
        },
        inputs={
            "_triggers": [
                Input("catalogue", "cellValueChanged"),
                Input("catalogue-add", "n_clicks"),
                Input("capacities-clear", "n_clicks"),
                Input("catalogue-restore", "submit_n_clicks"),
                *(Input(*source) for source in once),
            ],
            "rows": State("catalogue", "rowData"),
            "file_names": [State("catalogue-file", "filename"), State("capacities-file", "filename")],
            "request": State(ids.GOOD, "data"),
        },
        prevent_initial_call=True,
    )(_change)

    @app.callback(
        Output("catalogue-download", "data"),
        Input("catalogue-save", "n_clicks"),
        State(ids.GOOD, "data"),
        prevent_initial_call=True,
    )
    def download(clicks: int | None, request: Request | None) -> Any:
        if not clicks or request is None:
            raise PreventUpdate
        return dcc.send_bytes(csv_bytes(catalogue_rows(plan_for(request).asked.catalogue)), "catalogue.csv")
