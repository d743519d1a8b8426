"""``otc-dashboard allocate``."""

from pathlib import Path
from typing import Any

import click

from otc_dashboard.cli.options import scenario_from, scenario_options
from otc_dashboard.cli.output import out_option, written
from otc_dashboard.cli.study import study_from, study_options
from otc_dashboard.reports.formats import FORMATS, write_report


@click.command()
@out_option(*FORMATS)
@study_options
@scenario_options
def allocate(out: tuple[Path, ...], **values: Any) -> None:
    """Split a budget between zones. With no files, use the Singapore demo."""
    from otc_dashboard.planning.plan import make_plan
    from otc_dashboard.reports.terminal import plan_text

    study = study_from(values)
    plan = make_plan(study, scenario_from(values, study))
    for path in out:
        write_report(plan, path)
    click.echo(written(out) if out else plan_text(plan))
