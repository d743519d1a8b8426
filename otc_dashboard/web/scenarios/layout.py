"""The Scenarios page's components. Saved scenarios are kept in the browser, each as its file's text."""

from typing import Any

import dash_mantine_components as dmc
from dash import dcc, html

from otc_dashboard.web.page import sections_area
from otc_dashboard.web.small_files import upload_button

SLUG = "scenarios"
CURRENT = ""
"""In the lists to compare: the settings as they are now."""


def saved_row(name: str, detail: str) -> html.Li:
    buttons = [
        dmc.Button(label, id={"scenario": name, "action": action}, size="compact-xs", variant="subtle", color=colour)
        for action, label, colour in (
            ("open", "Open", "brand"),
            ("download", "Download", "brand"),
            ("delete", "Delete", "red"),
        )
    ]
    asking: Any = {"data-confirm": f"Delete the scenario “{name}”?"}
    return html.Li([html.B(name), html.Span(detail, className="note"), *buttons[:2], html.Span(buttons[2], **asking)])


def layout() -> list[Any]:
    saving = [
        dmc.TextInput(
            id="scenario-name",
            label="Name for the settings as they are now",
            size="xs",
            w=300,
            inputProps={"maxLength": 80},
        ),
        dmc.Button("Save", id="scenario-save", size="xs"),
        upload_button("scenario-file", "Open a file", ".json"),
    ]
    pickers = [
        dmc.Select(id=f"compare-{side}", label=label, size="xs", w=260, allowDeselect=False)
        for side, label in (("first", "Compare"), ("second", "with"))
    ]
    kept = "Scenarios are kept in this browser. Download one to pass it on, or to run it with allocate --scenario."
    return [
        dcc.Store("saved-scenarios", storage_type="local"),
        dcc.Download("scenario-download"),
        html.H2("Scenarios"),
        html.Div(saving, className="form-row"),
        html.Div(id="scenario-message"),
        html.Ul(id="scenario-list", className="listing"),
        html.P(kept, className="note"),
        html.Div(pickers, className="form-row"),
        sections_area(SLUG),
    ]
