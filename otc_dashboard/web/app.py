"""Putting the dashboard together."""

from dash import Dash

from otc_dashboard.planning.scenario import Scenario
from otc_dashboard.planning.study import Study
from otc_dashboard.web import shell
from otc_dashboard.web.access import Access
from otc_dashboard.web.blank import blank_app
from otc_dashboard.web.context import Start
from otc_dashboard.web.plan.view import first_screen
from otc_dashboard.web.store import attach_store


def create_app(study: Study, scenario: Scenario | None = None, access: Access | None = None) -> Dash:
    """Raises ``InputError`` for a study and scenario that give no plan."""
    app, start = blank_app(access or Access.from_environment()), Start(study, scenario or Scenario())
    app.server.extensions["otc-start"] = start
    attach_store()
    first_screen(start.study, start.scenario)
    app.layout = shell.layout()
    shell.register(app)
    return app
