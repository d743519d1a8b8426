"""Longer runs, with the user's own draws, seed and method, in a process of their own."""

from functools import partial
from typing import Any

import dash_mantine_components as dmc
from dash import Dash, Input, Output, State, dcc, html, no_update

from otc_dashboard.errors import InputError
from otc_dashboard.planning.confidence.settings import Sampling
from otc_dashboard.views.blocks import Text
from otc_dashboard.web import ids, jobs
from otc_dashboard.web.blocks import draw, warning
from otc_dashboard.web.confidence.work import Result, run
from otc_dashboard.web.context import Request, plan_for
from otc_dashboard.web.controls import input_for
from otc_dashboard.web.job_panel import JobPanel
from otc_dashboard.web.plan_jobs import start_on

_PANEL = JobPanel("simulation", (run.__module__, "scipy.stats", "xarray"))
_CONTROLS = {name: f"simulation-{name}" for name in Sampling.model_fields}
_STALE = "This result is for other settings than the plan has now. Run it again to bring it up to date."


def layout() -> html.Div:
    controls = [
        input_for(field, _CONTROLS[name], value=field.default, description=None, w=190)
        if name == "method"
        else input_for(field, _CONTROLS[name], value=field.default, description=None, debounce=False, w=110)
        for name, field in Sampling.model_fields.items()
    ]
    buttons = [
        dmc.Button("Run", id="simulation-run", size="xs"),
        dmc.Button("Download JSON", id="simulation-save", size="xs", variant="default", disabled=True),
    ]
    about = (
        "Draw more, solve the plan again more often, and check every zone against the exact index. You can keep "
        f"working meanwhile. {Sampling.model_fields['method'].description}"
    )
    form = [
        html.H2("A longer run"),
        draw(Text(about)),
        html.Div([*controls, *buttons], className="form-row"),
        _PANEL.layout(),
        html.Div(id="simulation-message"),
        html.Div(id="simulation-stale"),
    ]
    result = [html.Section(id="simulation-result"), dcc.Store("simulation-key"), dcc.Download("simulation-file")]
    return html.Div([html.Section(form), *result], className="sections", style={"gap": 0})


def register(app: Dash, slug: str) -> None:
    _PANEL.register(app)

    @app.callback(
        Output(_PANEL.started, "data"),
        Output("simulation-message", "children"),
        inputs={"clicks": Input("simulation-run", "n_clicks")},
        state={
            "choices": {name: State(control, "value") for name, control in _CONTROLS.items()},
            "request": State(ids.GOOD, "data"),
            "earlier": State(_PANEL.started, "data"),
        },
        prevent_initial_call=True,
    )
    def start(clicks: int | None, choices: dict[str, Any], request: Request, earlier: str | None) -> tuple[Any, Any]:
        if not clicks:
            return no_update, no_update
        try:
            sampling, plan = Sampling.checked(choices), plan_for(request)
            if earlier:
                jobs.cancel(earlier)
            return start_on(plan, partial(run, sampling)), None
        except InputError as error:
            return no_update, warning(error)

    @app.callback(
        Output("simulation-result", "children"),
        Output("simulation-key", "data"),
        Output("simulation-save", "disabled"),
        Input(_PANEL.ended, "data"),
        prevent_initial_call=True,
    )
    def show(job: str) -> tuple[Any, str | None, bool]:
        try:
            result: Result = jobs.result(job)
        except InputError as error:
            return warning(error), None, True
        return [draw(block, result.caveats) for block in result.blocks], result.plan_key, False

    @app.callback(
        Output("simulation-stale", "children"), Input("simulation-key", "data"), Input(ids.page_request(slug), "data")
    )
    def mark_stale(key: str | None, request: Request | None) -> Any:
        try:
            return warning(_STALE) if key and request and plan_for(request).key != key else None
        except InputError:
            return warning(_STALE)

    @app.callback(
        Output("simulation-file", "data"),
        Output("simulation-message", "children", allow_duplicate=True),
        Input("simulation-save", "n_clicks"),
        State(_PANEL.ended, "data"),
        prevent_initial_call=True,
    )
    def save(clicks: int | None, job: str | None) -> tuple[Any, Any]:
        try:
            return (dcc.send_bytes(jobs.result(job).record, "simulation.json") if clicks and job else no_update), None
        except InputError as error:
            return no_update, warning(error)
