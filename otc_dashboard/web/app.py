"""Putting the dashboard together."""

from dash import Dash

from otc_dashboard.files import shipped
from otc_dashboard.planning.scenario import Scenario
from otc_dashboard.planning.study import Study
from otc_dashboard.web import shell
from otc_dashboard.web.context import Start
from otc_dashboard.web.store import attach_store


def create_app(study: Study, scenario: Scenario | None = None) -> Dash:
    app = Dash(
        __name__,
        title="OTC Dashboard",
        update_title="",
        assets_folder=str(shipped("assets")),
        assets_ignore=r"\.pyc?$",
        suppress_callback_exceptions=True,
    )
    app.server.extensions["otc-start"] = Start(study, scenario or Scenario())
    attach_store(app.server)
    app.layout = shell.layout()
    shell.register(app)
    return app
