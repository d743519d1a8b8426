"""The list of studies, and what the one in use holds."""

from dataclasses import replace
from typing import Any
from urllib.parse import urlencode

import dash_mantine_components as dmc
import flask
from dash import ALL, Dash, Input, Output, State, ctx, html, set_props
from dash.exceptions import PreventUpdate

from otc_dashboard.errors import InputError
from otc_dashboard.planning import store
from otc_dashboard.views.blocks import Text
from otc_dashboard.views.data import study_sections
from otc_dashboard.web import ids
from otc_dashboard.web.blocks import draw, draw_sections, file_name, warning
from otc_dashboard.web.context import start, study_named
from otc_dashboard.web.data.layout import SLUG

_EXPORT = "exported-study"


def _row(name: str, title: str, detail: str, in_use: bool) -> html.Li:
    def button(label: str, colour: str) -> dmc.Button:
        # Dash builds a component's key from its id, and a name may hold any text.
        id = {"study": name.encode(errors="surrogatepass").hex(), "action": label}
        return dmc.Button(label, id=id, size="compact-xs", variant="subtle", color=colour)

    actions: list[Any] = [html.Span("In use", className="in-use") if in_use else button("Open", "brand")]
    if name:
        address = f"{_EXPORT}?{urlencode({'name': name}, errors='replace')}"
        actions += [html.A("Export", href=address, download=""), button("Delete", "red")]
    return html.Li([html.B(title), html.Span(detail, className="note"), html.Div(actions)])


def _rows(in_use: str) -> list[html.Li]:
    stored = [_row(entry.name, entry.name, entry.summary, entry.name == in_use) for entry in store.entries()]
    return [_row("", start().study.name, "The server was started on this one.", not in_use), *stored]


def _list(info: dict[str, Any] | None, _page: str | None, _saved: Any) -> list[html.Li]:
    if info is None:
        raise PreventUpdate
    return _rows(info["id"])


def _current(request: dict[str, Any] | None) -> Any:
    if request is None:
        raise PreventUpdate
    try:
        study = study_named(request["study"])
        first, *rest = study_sections(study)
        return draw_sections([replace(first, title=f"In use: {study.name}"), *rest], study.labels)
    except InputError as error:
        return warning(error)


def _act(_clicks: Any) -> None:
    if len(ctx.triggered) != 1 or not ctx.triggered[0]["value"]:
        raise PreventUpdate
    name = bytes.fromhex(ctx.triggered_id["study"]).decode(errors="surrogatepass")
    if ctx.triggered_id["action"] == "Open":
        set_props(ids.STUDY, {"data": name})
        set_props(ids.PAGE, {"data": "plan"})
    else:
        set_props("data-doomed", {"data": name})
        set_props("data-confirm", {"message": f"Delete “{name}” for everyone who uses this server?", "displayed": True})


def _delete(_confirmed: int, name: str, info: dict[str, Any]) -> tuple[Any, Any]:
    try:
        store.delete_study(str(name))
        message = draw(Text(f"Deleted “{name}”.", "note"))
    except InputError as error:
        message = warning(error)
    if name == info["id"]:
        set_props(ids.STUDY, {"data": ""})
    return _rows(info["id"]), message


def _export() -> flask.Response:
    name = flask.request.args["name"]
    try:
        return flask.send_file(store.path_of(name), as_attachment=True, download_name=file_name(name, ".study.zip"))
    except InputError as error:
        return flask.Response(str(error), 404, mimetype="text/plain")


def register(app: Dash) -> None:
    app.server.add_url_rule(f"{app.config.routes_pathname_prefix}{_EXPORT}", _EXPORT, _export)
    app.callback(
        Output("data-studies", "children"),
        Input(ids.STUDY_INFO, "data"),
        Input(ids.PAGE, "data"),
        Input("data-saved", "data"),
    )(_list)
    app.callback(Output(f"{SLUG}-sections", "children"), Input(ids.page_request(SLUG), "data"))(_current)
    app.callback(Input({"study": ALL, "action": ALL}, "n_clicks"), prevent_initial_call=True)(_act)
    app.callback(
        Output("data-studies", "children", allow_duplicate=True),
        Output("data-studies-message", "children"),
        Input("data-confirm", "submit_n_clicks"),
        State("data-doomed", "data"),
        State(ids.STUDY_INFO, "data"),
        prevent_initial_call=True,
    )(_delete)
