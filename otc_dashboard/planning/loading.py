"""Files to a study."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from otc_dashboard.errors import InputError
from otc_dashboard.planning.demo import demo_study
from otc_dashboard.planning.study import Study
from otc_dashboard.readers.climate import read_climate
from otc_dashboard.readers.options import ReadOptions
from otc_dashboard.readers.stats import read_stats
from otc_dashboard.readers.zones import hexagons, read_layer

File = str | Path


def load_study(
    climate: File | Sequence[File] = (),
    zones: File | None = None,
    population: File | None = None,
    stats: File | None = None,
    options: ReadOptions | None = None,
) -> Study:
    """Read a study. Without a climate it uses the demo's, and with no files at all it is the demo."""
    options = options or ReadOptions()
    grids = [Path(path) for path in ([climate] if isinstance(climate, str | Path) else climate)]
    if stats:
        if grids or zones or population:
            raise InputError(
                "Zone statistics take the place of a climate, zones and population: give one or the other."
            )
        return Study(Path(stats).stem, stats=read_stats(Path(stats), options))
    study = Study(grids[0].stem, read_climate(grids, options)) if grids else demo_study()
    if zones:
        study = Study(Path(zones).stem, study.climate, {"Zones": read_layer(Path(zones), options)})
    elif grids and study.climate:
        study = replace(study, zone_sets={"Hexagons": hexagons(study.climate)})
    if population:
        study = replace(study, population=read_layer(Path(population), options))
    return study
