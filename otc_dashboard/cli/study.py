"""The options that say which data to use."""

from typing import TYPE_CHECKING, Any

import click

from otc_dashboard.cli.options import FILE, read_options, settings_from, stacked
from otc_dashboard.readers.options import ReadOptions

if TYPE_CHECKING:
    from otc_dashboard.planning.study import Study

study_options = stacked(
    click.option("--climate", type=FILE, multiple=True, help="A climate grid. Repeat it for several files."),
    click.option("--zones", type=FILE, help="The zones that share the budget."),
    click.option("--population", type=FILE, help="Where people live, if not in the zones' own column."),
    click.option("--stats", type=FILE, help="In place of a grid: a CSV of name, mean, variance, population, area_km2."),
    click.option("--scheduler", metavar="ADDRESS", help="Read the climate on this dask.distributed cluster."),
    read_options,
)


def study_from(values: dict[str, Any]) -> "Study":
    from otc_dashboard.planning.loading import load_study
    from otc_dashboard.planning.passes import use_cluster

    options = settings_from(ReadOptions, values)
    use_cluster(values["scheduler"])
    return load_study(values["climate"], values["zones"], values["population"], values["stats"], options)
