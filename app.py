"""The dashboard on the Singapore demo: run this file, or give ``app:server`` to a WSGI server."""

if __name__ == "__main__":
    from otc_dashboard.cli.serve import serve

    serve()
else:
    from otc_dashboard.planning.demo import demo_study
    from otc_dashboard.web.app import create_app

    server = create_app(demo_study()).server
