"""A job's progress on a page, with a button to cancel it."""

from dataclasses import dataclass
from typing import Any

import dash_mantine_components as dmc
from dash import Dash, Input, Output, State, ctx, dcc, html, no_update

from otc_dashboard.web import jobs
from otc_dashboard.web.job_process import keep_spare


@dataclass(frozen=True)
class JobPanel:
    """Write a job's id to the store ``started``. When the job has succeeded or failed, its id appears in ``ended``.

    Once the panel is on a user's page, a spare process imports the ``modules`` that its jobs need. The next
    one waits until the job has ended, unless the job ``leads_on`` to another.
    """

    name: str
    modules: tuple[str, ...] = ()
    leads_on: bool = False

    @property
    def started(self) -> str:
        return f"{self.name}-started"

    @property
    def ended(self) -> str:
        return f"{self.name}-ended"

    @property
    def cancel(self) -> str:
        return f"{self.name}-cancel"

    def layout(self) -> html.Div:
        row = [
            dmc.Progress(id=f"{self.name}-bar", value=0, animated=True, flex=1),
            html.Span(id=f"{self.name}-text", role="status"),
            dmc.Button("Cancel", id=self.cancel, size="compact-xs", variant="default"),
        ]
        timer = dcc.Interval(f"{self.name}-timer", interval=200, disabled=True)
        return html.Div(
            [
                html.Div(row, id=f"{self.name}-row", className="job", hidden=True),
                timer,
                dcc.Store(self.started),
                dcc.Store(self.ended),
            ]
        )

    def register(self, app: Dash) -> None:
        @app.callback(
            Output(f"{self.name}-bar", "value"),
            Output(f"{self.name}-text", "children"),
            Output(f"{self.name}-row", "hidden"),
            Output(f"{self.name}-timer", "disabled"),
            Output(self.ended, "data"),
            Input(self.started, "data"),
            Input(f"{self.name}-timer", "n_intervals"),
            Input(self.cancel, "n_clicks"),
            State(self.ended, "data"),
            prevent_initial_call=not self.modules,
        )
        def follow(job: str | None, _ticks: int, _clicks: int, ended: str | None) -> tuple[Any, ...]:
            if self.modules and (self.leads_on or not job or jobs.status(job).state != "running"):
                keep_spare(self.modules)
            if not job:
                return 0, "", True, True, no_update
            if self.cancel in ctx.triggered_prop_ids.values():
                jobs.cancel(job)
            status = jobs.status(job)
            over = status.state != "running"
            news = status.state in ("done", "failed") and job != ended
            return 100 * status.fraction, status.message, over, over, job if news else no_update
