"""The Scenarios page's callbacks."""

import json
from typing import Any

from dash import ALL, Dash, Input, Output, State, ctx, dcc, no_update
from dash.exceptions import PreventUpdate

from otc_dashboard.errors import InputError
from otc_dashboard.planning.plan import Plan, make_plan
from otc_dashboard.planning.scenario_file import parse_scenario, scenario_text
from otc_dashboard.records import distinct
from otc_dashboard.views.blocks import Text
from otc_dashboard.views.comparison import comparison
from otc_dashboard.web import ids
from otc_dashboard.web.blocks import draw, draw_sections, file_name, warning
from otc_dashboard.web.context import Request, changed_settings, plan_for, study_named
from otc_dashboard.web.scenarios.layout import CURRENT, SLUG, saved_row
from otc_dashboard.web.small_files import content_of

Saved = dict[str, str]
_NOW = "Current settings"
_NOTHING = dict.fromkeys(("saved", "change", "message", "download"), no_update)


def _keep(saved: Saved, name: str, text: str) -> tuple[Saved, str]:
    """Nothing is overwritten: another scenario under a name in use gets a number."""
    if saved.get(name, text) != text:
        name = distinct((*saved, name))[-1]
    return {**saved, name: text}, name


def _open(text: str | bytes, request: Request) -> dict[str, Any]:
    found, study = parse_scenario(text), study_named(request["study"])
    make_plan(study, found.scenario)
    mismatch = found.warning_for(study)
    message = warning(mismatch) if mismatch else draw(Text(f"Opened “{found.name}”.", "note"))
    return {"change": {"replace": changed_settings(found.scenario)}, "message": message}


def _act(trigger: Any, saved: Saved, name: str, upload: str | None, request: Request) -> dict[str, Any]:
    if trigger == "scenario-file" and upload:
        opened = _open(content := content_of(upload), request)
        text = json.dumps(json.loads(content), indent=2, ensure_ascii=False)  # as saved, so that a copy is not kept
        return {**opened, "saved": _keep(saved, parse_scenario(content).name or "Scenario", text)[0]}
    if isinstance(trigger, str):
        plan, name = plan_for(request), name.strip() or f"Scenario {len(saved) + 1}"
        name = _keep(saved, name, scenario_text(name, plan.asked, plan.study))[1]
        kept = {**saved, name: scenario_text(name, plan.asked, plan.study)}
        return {"saved": kept, "message": draw(Text(f"Saved as “{name}”.", "note"))}
    name = trigger["scenario"]
    if trigger["action"] == "open":
        return _open(saved[name], request)
    if trigger["action"] == "download":
        return {"download": dcc.send_string(saved[name], file_name(name, ".scenario.json"))}
    return {
        "saved": {key: text for key, text in saved.items() if key != name},
        "message": draw(Text(f"Deleted “{name}”.", "note")),
    }


def _detail(text: str) -> str:
    try:
        found = parse_scenario(str(text))
    except InputError as error:
        return str(error)
    scenario = found.scenario
    return f"{found.study_name}, budget {scenario.budget:,.0f}, c = {scenario.risk_aversion:g}, γ = {scenario.gamma:g}"


def _compare(first: str | None, second: str | None, saved: Saved | None, request: Request | None) -> Any:
    if not saved or request is None or first is None or second is None:
        return draw(Text("Save a scenario, change some settings, and the two appear here side by side.", "note"))
    study, warnings = study_named(request["study"]), []

    def plan_of(name: str) -> Plan:
        if name not in saved:
            return plan_for(request)
        found = parse_scenario(saved[name])
        warnings.append(found.warning_for(study))
        return make_plan(study, found.scenario)

    try:
        section = comparison(plan_of(first), plan_of(second), (first or _NOW, second or _NOW))
    except InputError as error:
        return warning(error)
    return [*(warning(text) for text in warnings if text), *draw_sections([section], study.labels)]


def register(app: Dash) -> None:
    @app.callback(
        output={
            "saved": Output("saved-scenarios", "data"),
            "change": Output(ids.CHANGE, "data", allow_duplicate=True),
            "message": Output("scenario-message", "children"),
            "download": Output("scenario-download", "data"),
            "upload": Output("scenario-file", "contents"),
        },
        inputs={
            "_clicks": [
                Input("scenario-save", "n_clicks"),
                Input("scenario-name", "n_submit"),
                Input({"scenario": ALL, "action": ALL}, "n_clicks"),
            ],
            "upload": Input("scenario-file", "contents"),
            "saved": State("saved-scenarios", "data"),
            "name": State("scenario-name", "value"),
            "request": State(ids.GOOD, "data"),
        },
        prevent_initial_call=True,
    )
    def act(
        _clicks: Any, upload: str | None, saved: Saved | None, name: str | None, request: Request | None
    ) -> dict[str, Any]:
        if len(ctx.triggered) != 1 or not ctx.triggered[0]["value"] or request is None:
            raise PreventUpdate
        try:
            changes = _act(ctx.triggered_id, saved or {}, name or "", upload, request)
        except InputError as error:
            changes = {"message": warning(f"{error} Nothing was changed.")}
        return {**_NOTHING, "upload": None if upload else no_update, **changes}

    @app.callback(
        Output("scenario-list", "children"),
        *(Output(f"compare-{side}", prop) for prop in ("data", "value") for side in ("first", "second")),
        Input("saved-scenarios", "data"),
    )
    def list_saved(saved: Saved | None) -> tuple[Any, ...]:
        names = list(saved or {})
        choices = [{"value": CURRENT, "label": _NOW}, *({"value": name, "label": name} for name in names)]
        pair = names[-2:] if len(names) > 1 else [*names, CURRENT, CURRENT][:2]
        return [saved_row(name, _detail(text)) for name, text in (saved or {}).items()], choices, choices, *pair

    app.callback(
        Output(f"{SLUG}-sections", "children"),
        Input("compare-first", "value"),
        Input("compare-second", "value"),
        Input("saved-scenarios", "data"),
        Input(ids.page_request(SLUG), "data"),
    )(_compare)
