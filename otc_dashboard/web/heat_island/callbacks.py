"""The Heat island page's callbacks. The sciences are imported on first use, so that the dashboard starts without."""

from typing import Any

from dash import ALL, Dash, Input, Output, State, ctx, dcc, no_update, set_props

from otc_dashboard.errors import InputError
from otc_dashboard.views.blocks import Section, Text
from otc_dashboard.web import ids, jobs
from otc_dashboard.web.blocks import draw, draw_sections, warning
from otc_dashboard.web.heat_island.layout import JOB, LAND, MEASURED, READING, SLUG, STATIONS, ZONES, control_id
from otc_dashboard.web.uploads import Dropped
from otc_dashboard.wording import count

Request = dict[str, Any]
Trained = dict[str, dict[str, Any]]
"""By task: the job that trained it, and the request that it was trained on."""

_SAVE = "save"
_INVITATIONS = {
    "spatial": "Learn how the land around a station makes it warm, and map that between the stations.",
    "temporal": "Learn how the weather at the reference makes one station warm, hour by hour.",
    "combined": "Learn the intensity at any place and hour, from land and weather together.",
}


def _problem(error: InputError) -> Any:
    if error.option in READING:
        set_props("island-reading", {"open": True})
        return warning(f"{error}\nOn this page, that option is under “Reading the files”.")
    return warning(error)


def _section(view: str, request: Request, trained: Trained) -> Section | None:
    """What a view shows, unless it has not been trained on the files and settings as they are now."""
    if view == MEASURED:
        from otc_dashboard.views.heat_island.measured import measured_section
        from otc_dashboard.web.heat_island.work import island_for

        return measured_section(island_for(request))
    return jobs.result(trained[view]["job"]) if view in trained and trained[view]["request"] == request else None


def _register_request(app: Dash) -> None:
    @app.callback(
        Output("island-request", "data"),
        *(Input(zone.files, "data") for zone in (STATIONS, LAND, ZONES)),
        Input(control_id(ALL), "value"),
        State(control_id(ALL), "id"),
        State("island-request", "data"),
    )
    def gather(stations: Dropped, land: Dropped, zones: Dropped, values: list, names: list, was: Request | None) -> Any:
        given = {id["island"]: value for id, value in zip(names, values, strict=True) if value not in (None, "")}
        request = {"stations": stations, "land": land, "zones": zones, "values": given}
        return request if stations and land and zones and request != was else no_update

    @app.callback(
        *(Output(control_id(name), "data") for name in ("reference", "station", "season")),
        Output(control_id("reference"), "placeholder"),
        Output("island-source", "children"),
        Input("island-request", "data"),
        prevent_initial_call=True,
    )
    def offer(request: Request) -> tuple[Any, ...]:
        from otc_dashboard.web.heat_island.work import files_of, island_for

        try:
            names = list(files_of(request).stations.names)
        except InputError:
            return no_update, no_update, no_update, "", ""
        try:
            island = island_for(request)
            measured = island.measured
        except InputError:
            return names, names, no_update, "", ""
        source = "Example: Ghent, September 2022" if island.is_example else count(len(names), "station")
        return names, names, [one.name for one in measured.seasons], measured.stations.names[measured.reference], source


def _register_results(app: Dash) -> None:
    @app.callback(
        Output(f"{SLUG}-sections", "children"),
        Output("island-train", "display"),
        Input("island-request", "data"),
        Input("island-view", "value"),
        Input("island-trained", "data"),
        prevent_initial_call=True,
    )
    def show(request: Request | None, view: str, trained: Trained) -> tuple[Any, Any]:
        if request is None:
            return no_update, no_update
        display = "none" if view == MEASURED else "block"
        try:
            if section := _section(view, request, trained):
                return draw_sections([section]), "none"
        except InputError as error:
            return _problem(error), display
        changed = "The files or settings have changed. " * (view in trained)
        wait = (
            f"{changed}Press Train: rival models are tested on data that they have not seen. It takes a minute or so."
        )
        return [draw(Text(_INVITATIONS[view], "lead")), draw(Text(wait))], display

    @app.callback(
        Output("island-download", "data"),
        Input("island-pdf", "n_clicks"),
        State("island-request", "data"),
        State("island-trained", "data"),
        running=[(Output("island-pdf", "loading"), True, False)],
        prevent_initial_call=True,
    )
    def pdf(_clicks: int, request: Request | None, trained: Trained) -> Any:
        from otc_dashboard.reports.heat_island import sections_pdf

        if request is None:
            return no_update
        try:
            sections = [section for view in (MEASURED, *_INVITATIONS) if (section := _section(view, request, trained))]
        except InputError as error:
            set_props("island-message", {"children": _problem(error)})
            return no_update
        return dcc.send_bytes(sections_pdf(sections), "heat-island.pdf")


def _register_jobs(app: Dash) -> None:
    @app.callback(
        Output(JOB.started, "data"),
        Output("island-running", "data"),
        Output("island-message", "children"),
        Input("island-train", "n_clicks"),
        Input("island-plan", "n_clicks"),
        Input("island-request", "data"),
        State("island-view", "value"),
        State("island-place", "value"),
        State(JOB.started, "data"),
        prevent_initial_call=True,
    )
    def start(
        _train: int, _plan: int, request: Request | None, view: str, place: str | None, earlier: str | None
    ) -> tuple[Any, ...]:
        pressed = {"island-train", "island-plan"} & set(ctx.triggered_prop_ids.values())
        if request is None or not pressed:
            return no_update, no_update, None
        from otc_dashboard.web.heat_island import work

        task = _SAVE if "island-plan" in pressed else view
        try:
            island = work.island_for(request)
            if earlier:
                jobs.cancel(earlier)
            job = jobs.start(work.save, island, place or "") if task == _SAVE else jobs.start(work.train, island, task)
        except InputError as error:
            return no_update, no_update, _problem(error)
        return job, {"task": task, "job": job, "request": request}, None

    @app.callback(
        Output("island-trained", "data"),
        Input(JOB.ended, "data"),
        State("island-running", "data"),
        State("island-trained", "data"),
        prevent_initial_call=True,
    )
    def finish(job: str | None, running: dict[str, Any] | None, trained: Trained) -> Any:
        if not job or not running or running["job"] != job:
            return no_update
        try:
            result = jobs.result(job)
        except InputError as error:
            set_props("island-message", {"children": _problem(error)})
            return no_update
        if running["task"] != _SAVE:
            return {**trained, running["task"]: running}
        set_props(ids.STUDY, {"data": result})
        set_props(ids.PAGE, {"data": "plan"})
        return no_update


def register(app: Dash) -> None:
    for part in (STATIONS, LAND, ZONES, JOB):
        part.register(app)
    _register_request(app)
    _register_results(app)
    _register_jobs(app)
