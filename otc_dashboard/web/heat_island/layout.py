"""The Heat island page's components."""

from typing import Any

import dash_mantine_components as dmc
from dash import dcc, html

from otc_dashboard.planning.heat_island.settings import IslandSettings
from otc_dashboard.readers.options import ReadOptions
from otc_dashboard.settings import choices_of
from otc_dashboard.web.controls import fold, input_for
from otc_dashboard.web.job_panel import JobPanel
from otc_dashboard.web.page import sections_area
from otc_dashboard.web.uploads import DropZone

SLUG = "heat-island"
STATIONS, LAND, ZONES = DropZone("island-stations"), DropZone("island-land"), DropZone("island-zones")
JOB = JobPanel("island-job", ("otc_dashboard.web.heat_island.work", "otc_dashboard.uhi.contest"))
MEASURED = "measured"
VIEWS = {MEASURED: "Measured", "spatial": "Learn from land", "temporal": "Learn from weather", "combined": "From both"}
READING = (
    *("encoding", "timezone", "stamps", "date_order", "decimal", "variable", "unit"),
    *("crs", "layer", "name_column", "population_column", "cell_size"),
)
_FIELDS = IslandSettings.model_fields | ReadOptions.model_fields


def control_id(name: Any) -> dict[str, Any]:
    return {"island": name}


def _control(name: str, **props: Any) -> Any:
    field = _FIELDS[name]
    if field.default is None:
        is_list = "data" in props or choices_of(field)
        props = {"placeholder": "Automatic", **props} | ({"clearable": True} if is_list else {})
    value = None if field.default == {} else field.default
    return input_for(field, control_id(name), value=value, persistence=True, **props)


def _side() -> html.Aside:
    folds = [
        fold(
            "Period and seasons",
            *(_control(name, placeholder="All days") for name in ("first", "last")),
            _control("season", data=[], placeholder="All year"),
            _control("seasons", placeholder="The paper's"),
            _control("threshold"),
        ),
        fold("Land use", _control("radii"), _control("classes")),
        fold(
            "Training",
            _control("station", data=[], searchable=True),
            *map(_control, ("ahead", "reference_hours", "test_from", "effort", "seed")),
        ),
        fold("Reading the files", *map(_control, READING), id="island-reading"),
    ]
    return html.Aside(
        [
            STATIONS.layout("Add your stations", "Tables of temperatures, and of coordinates"),
            LAND.layout("Add land use", "GeoTIFFs, polygons, or a Landsat 8 scene"),
            ZONES.layout("Add zones", "Optional: the areas that share the budget"),
            dmc.TextInput(id="island-place", label="Name of the place", placeholder="For the plan's title", size="xs"),
            _control("reference", data=[], searchable=True),
            _control("target"),
            html.Div(folds),
        ],
        className="stack",
    )


def layout() -> list[Any]:
    views: Any = [{"value": value, "label": label} for value, label in VIEWS.items()]
    toolbar = [
        dmc.SegmentedControl(id="island-view", data=views, value=MEASURED, size="xs", color="brand"),
        dmc.Button("Train", id="island-train", size="xs", variant="outline", display="none"),
        html.Span(id="island-source", className="note"),
        dmc.Button("Download PDF", id="island-pdf", size="xs", variant="default"),
        dmc.Button("Open a plan on it", id="island-plan", size="xs"),
    ]
    main = [html.Div(toolbar, className="toolbar"), JOB.layout(), html.Div(id="island-message"), sections_area(SLUG)]
    stores = [dcc.Store("island-request"), dcc.Store("island-running"), dcc.Store("island-trained", data={})]
    return [
        html.Div([_side(), html.Div(main, className="stack"), *stores, dcc.Download("island-download")], id="island")
    ]
