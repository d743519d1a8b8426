"""The Benefits page: what the plan buys, against the alternatives, and for whom."""

from typing import Any

import dash_mantine_components as dmc
from dash import Dash, Input, Output, State, ctx, html, no_update

from otc_dashboard.errors import InputError
from otc_dashboard.planning.zone_tables import read_amounts
from otc_dashboard.readers.options import ReadOptions
from otc_dashboard.views.benefits import benefit_sections
from otc_dashboard.views.blocks import Text
from otc_dashboard.web import ids
from otc_dashboard.web.blocks import draw, warning
from otc_dashboard.web.context import Request, plan_for
from otc_dashboard.web.page import Page
from otc_dashboard.web.slow_sections import SlowSections, large_grid_key
from otc_dashboard.web.small_files import as_file, upload_button
from otc_dashboard.wording import count

_SLUG = "benefits"
_SECTIONS = SlowSections("outcomes", benefit_sections, large_grid_key, "Counting the hours of stress")


def _layout() -> list[Any]:
    tools = [
        html.Span(
            "To add it to the alternatives, type it on the plan's Rules tab, or import a table of zones and amounts."
        ),
        upload_button("own-file", "Import amounts"),
        dmc.Button("Remove mine", id="own-clear", size="xs", variant="subtle"),
    ]
    own = [html.H2("Your own split"), html.Div(tools, className="toolbar"), html.Div(id="own-message")]
    return [_SECTIONS.layout(), *own]


def _register(app: Dash) -> None:
    _SECTIONS.register(app, _SLUG)

    @app.callback(
        Output(ids.CHANGE, "data", allow_duplicate=True),
        Output("own-message", "children"),
        Output("own-file", "contents"),
        Input("own-file", "contents"),
        Input("own-clear", "n_clicks"),
        State("own-file", "filename"),
        State(ids.GOOD, "data"),
        prevent_initial_call=True,
    )
    def import_amounts(upload: str | None, clicks: int | None, name: str, request: Request) -> tuple[Any, Any, None]:
        if clicks and ctx.triggered_id == "own-clear":
            return {"set": {"own_amounts": {}}}, None, None
        if not upload:
            return no_update, no_update, None
        try:
            plan = plan_for(request)
            with as_file(upload, name) as path:
                amounts, notes = read_amounts(path, plan.zoning, ReadOptions())
            plan.asked.but(own_amounts=amounts)
        except InputError as error:
            return no_update, warning(error), None
        message = " ".join([f"Read amounts for {count(len(amounts), 'zone')}.", *notes])
        return {"set": {"own_amounts": amounts}}, draw(Text(message, "note")), None


PAGE = Page(_SLUG, "Benefits", _layout, _register)
