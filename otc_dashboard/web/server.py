"""Serving the dashboard."""

import webbrowser

import waitress

from otc_dashboard.errors import InputError
from otc_dashboard.planning.plan import make_plan
from otc_dashboard.planning.scenario import Scenario
from otc_dashboard.planning.study import Study
from otc_dashboard.web.app import create_app


def run(study: Study, scenario: Scenario, host: str, port: int, open_browser: bool) -> None:
    """Serve until interrupted. A study or scenario that gives no plan is refused before anything listens."""
    app = create_app(study, scenario)
    make_plan(study, scenario)
    try:
        server = waitress.create_server(app.server, host=host, port=port, threads=8)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot listen on {host}:{port}: {error}. Try another --host or --port.") from None
    address = f"http://{host}:{server.effective_port}/"
    print(f"OTC Dashboard is at {address}", flush=True)
    if open_browser:
        webbrowser.open(address)
    server.run()
