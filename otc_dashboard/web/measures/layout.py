"""The Measures page's components."""

from typing import Any

import dash_mantine_components as dmc
from dash import dcc, html

from otc_dashboard.planning.outcome_settings import DEATH_SETTINGS, VALUE_SETTINGS, WORK_SETTINGS
from otc_dashboard.web.blocks import grid
from otc_dashboard.web.controls import control
from otc_dashboard.web.measures.grid import VIEWS, columns_of
from otc_dashboard.web.measures.treasury import TREASURY
from otc_dashboard.web.page import sections_area
from otc_dashboard.web.small_files import upload_button

SLUG = "measures"
_HOW = (
    "Click a figure to change it. Air is the change for each 10 % of the land; Radiant is the change on the spot, by "
    "day. Cost and yearly upkeep are for one unit. The built-in figures are starting values: enter local prices."
)


def _button(label: str, id: str) -> dmc.Button:
    return dmc.Button(label, id=id, size="xs", variant="default")


def _catalogue() -> html.Div:
    first = next(iter(VIEWS))
    views = dmc.SegmentedControl(id="catalogue-view", data=list(VIEWS), value=first, size="xs")
    options = {"domLayout": "autoHeight", "singleClickEdit": True}
    table = grid([], columns_of(first), options, id="catalogue", getRowId="params.data.row", style={"height": None})
    restore = dcc.ConfirmDialogProvider(
        dmc.Button("Restore defaults", size="xs", variant="subtle"),
        id="catalogue-restore",
        message="Restore the built-in catalogue? Your own measures, figures and capacities are removed.",
    )
    named: Any = {"aria-label": "Remove a measure"}
    tools = [
        _button("Add a measure", "catalogue-add"),
        dmc.Select(id="catalogue-remove", placeholder="Remove a measure", size="xs", w=180, **named),
        upload_button("catalogue-file", "Load a table"),
        _button("Download the table", "catalogue-save"),
        upload_button("capacities-file", "Load capacities by zone"),
        restore,
    ]
    capacities = [html.Span(id="capacities-note"), html.Button("Remove them", id="capacities-clear", className="link")]
    return html.Div(
        [
            html.Header([html.H3("Catalogue"), views]),
            table,
            html.Div(id="catalogue-message"),
            html.P(_HOW, className="note"),
            html.Div(tools, className="toolbar"),
            html.Div(capacities, id="capacities-row", className="toolbar", hidden=True),
            html.Div([control("horizon"), control("discount_rate")], className="fields"),
        ],
        className="card",
    )


def _city_figures() -> html.Div:
    groups = {"Work": WORK_SETTINGS, "Health": DEATH_SETTINGS, "Value": VALUE_SETTINGS}
    rows = [
        html.Fieldset([html.Legend(title), *map(control, names)], className="fields") for title, names in groups.items()
    ]
    note = "They value the plan and do not change it. None is taken from another city; the working week is assumed."
    return html.Div([html.H3("The city's own figures"), html.P(note, className="note"), *rows], className="card")


def layout() -> list[Any]:
    return [
        dcc.Download("catalogue-download"),
        html.H2("Measures"),
        html.P(id="measures-lead", className="lead"),
        _catalogue(),
        sections_area(SLUG),
        _city_figures(),
        TREASURY.layout(),
    ]
