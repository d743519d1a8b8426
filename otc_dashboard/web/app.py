"""Putting the dashboard together."""

from concurrent.futures import Future

from dash import Dash

from otc_dashboard.files import shipped
from otc_dashboard.planning.scenario import Scenario
from otc_dashboard.planning.study import Study
from otc_dashboard.web import shell
from otc_dashboard.web.access import Access
from otc_dashboard.web.context import Start
from otc_dashboard.web.responses import finish_responses, start_log
from otc_dashboard.web.security import protect
from otc_dashboard.web.store import attach_store


def create_app(study: Study, scenario: Scenario | None = None, access: Access | None = None) -> Dash:
    start = Future[Start]()
    start.set_result(Start(study, scenario or Scenario()))
    return awaiting_app(start, access or Access.from_environment())


def awaiting_app(start: Future[Start], access: Access) -> Dash:
    """It sends the page at once. Whatever needs the study waits for it."""
    start_log()
    app = Dash(
        __name__,
        title="OTC Dashboard",
        update_title="",
        assets_folder=str(shipped("assets")),
        assets_ignore=r"\.pyc?$",
        suppress_callback_exceptions=True,
        requests_pathname_prefix=f"{access.prefix}/",
        routes_pathname_prefix="/",
        add_log_handler=False,
    )
    app.server.extensions["otc-start"] = start
    attach_store()
    app.layout = shell.layout()
    shell.register(app)
    finish_responses(app.server)
    protect(app, access)
    return app
