"""From files to a heat island: the one entry for its page, its commands and Python."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from otc_dashboard.files import shipped
from otc_dashboard.planning.heat_island import gridding, learning, places
from otc_dashboard.planning.heat_island.learning import Learned, Pattern, Progress, silent
from otc_dashboard.planning.heat_island.measuring import Measurement, measure
from otc_dashboard.planning.heat_island.places import Places
from otc_dashboard.planning.heat_island.settings import IslandSettings, Target
from otc_dashboard.planning.study import Study
from otc_dashboard.readers import limits
from otc_dashboard.readers.options import ReadOptions
from otc_dashboard.readers.stations import read_stations
from otc_dashboard.readers.zones import read_layer
from otc_dashboard.records import Layer, Stations

EXAMPLE = "ghent_stations.csv.gz"
EXAMPLE_REFERENCE = "Melle"
EXAMPLE_CREDIT = "Stations: the VLINDER network of Ghent University, September 2022 (MIT licence)."
PLANNED: tuple[Target, ...] = ("night", "day")
"""The patterns that a climate grid is made of."""


@dataclass(frozen=True, eq=False)
class Island:
    """A city's stations, its land use and zones if any, and the choices made. Each result is worked out once."""

    stations: Stations
    settings: IslandSettings = field(default_factory=IslandSettings)
    land_use: Sequence[Path] = ()
    zones: Layer | None = None
    options: ReadOptions = field(default_factory=ReadOptions)

    @cached_property
    def measured(self) -> Measurement:
        return measure(self.stations, self.settings)

    @cached_property
    def located(self) -> Places:
        return places.locate(self.measured.stations, self.options, self.zones)

    @cached_property
    def described(self) -> Places:
        return places.describe(self.located, self.land_use, self.settings, self.options)

    def spatial(self, target: Target | None = None, progress: Progress = silent) -> Pattern:
        progress(0, "Reading the land use")
        target = target or self.settings.target
        return learning.learn_pattern(self.measured, self.described, target, self.settings, progress)

    def temporal(self, progress: Progress = silent) -> Learned:
        return learning.learn_hours(self.measured, self.settings, progress)

    def combined(self, progress: Progress = silent) -> Learned:
        progress(0, "Reading the land use")
        return learning.learn_combined(self.measured, self.described, self.settings, progress)

    def patterns(self, progress: Progress = silent) -> list[Pattern]:
        def during(done: int) -> Progress:
            return lambda share, doing: progress((done + share) / len(PLANNED), doing)

        return [self.spatial(target, during(done)) for done, target in enumerate(PLANNED)]

    def study(self, name: str, patterns: Sequence[Pattern]) -> Study:
        study = gridding.to_study(name, self.measured, self.located, patterns, self.zones)
        return replace(study, credits=(EXAMPLE_CREDIT,)) if self.stations.source == EXAMPLE else study


def load_island(
    stations: Sequence[str | Path] = (),
    settings: IslandSettings | None = None,
    land_use: Sequence[str | Path] = (),
    zones: str | Path | None = None,
    options: ReadOptions | None = None,
) -> Island:
    """Read tables of observations and of coordinates. With none, this is the example of Ghent."""
    settings, options = settings or IslandSettings(), options or ReadOptions()
    if not stations:
        stations, settings = (
            [shipped("data") / EXAMPLE],
            settings.but(reference=settings.reference or EXAMPLE_REFERENCE),
        )
    layer = read_layer(Path(zones), options, limits.ZONES) if zones else None
    return Island(
        read_stations(list(map(Path, stations)), options), settings, tuple(map(Path, land_use)), layer, options
    )
