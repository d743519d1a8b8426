"""``otc-dashboard simulate``."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from otc_dashboard.cli.options import FILE, options_for, scenario_from, scenario_options, settings_from
from otc_dashboard.cli.study import study_from, study_options
from otc_dashboard.errors import InputError
from otc_dashboard.files import write_whole
from otc_dashboard.planning.confidence.settings import Sampling

if TYPE_CHECKING:
    from otc_dashboard.planning.confidence.simulation import Simulation


@click.command()
@click.option("--out", type=FILE, multiple=True, help="Write the result as .json or .csv. Can be repeated.")
@options_for(Sampling)
@study_options
@scenario_options
def simulate(out: tuple[Path, ...], **values: Any) -> None:
    """Simulate a plan under doubt, and check it against the exact index."""
    sampling = settings_from(Sampling, values)
    from otc_dashboard.planning.confidence import simulation
    from otc_dashboard.planning.plan import make_plan
    from otc_dashboard.reports.simulation import WRITERS

    for path in out:
        if path.suffix.lower() not in WRITERS:
            raise InputError(f"Cannot write a simulation as {path.name!r}. Its name must end in .json or .csv.")
    study = study_from(values)
    plan = make_plan(study, scenario_from(values, study))
    with click.progressbar(length=100, label="Simulating", file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
        run = simulation.simulate(plan, lambda done, _: bar.update(round(100 * done) - bar.pos), **dict(sampling))
        bar.update(100 - bar.pos)
    for path in out:
        write_whole(path, WRITERS[path.suffix.lower()](run))
    click.echo(f"Wrote {', '.join(map(str, out))}" if out else _text(run))


def _text(run: "Simulation") -> str:
    from otc_dashboard.reports.terminal import as_text
    from otc_dashboard.views.blocks import Text
    from otc_dashboard.views.confidence import largest_doubt
    from otc_dashboard.views.confidence_run import run_blocks

    doubt = [Text(largest_doubt(run.plan))] if run.plan.amounts.any() else []
    return as_text([*run_blocks(run), *doubt, *(Text(label, "note") for label in run.plan.study.labels)])
