"""The quantities that a set of files holds, each read as a one-variable ``Climate`` when it is first needed."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from xarray import DataArray

from otc_dashboard.errors import InputError, InputErrors
from otc_dashboard.readers.climate import naming
from otc_dashboard.readers.climate.accumulation import as_flux
from otc_dashboard.readers.climate.cubes import Cube, Cubes
from otc_dashboard.readers.climate.joining import joined
from otc_dashboard.readers.climate.local_time import Place
from otc_dashboard.readers.climate.quantities import QUANTITIES, spelling
from otc_dashboard.readers.climate.sources import Source, text
from otc_dashboard.readers.options import ReadOptions
from otc_dashboard.records import Climate, fingerprint


class Inputs:
    def __init__(self, sources: Sequence[Source], options: ReadOptions, place: Place | None) -> None:
        self.sources, self.options = sources, options
        self._chosen = naming.chosen_names(options)
        self._maker = Cubes(options, place)
        self._cubes: dict[str, Cube] = {}
        self._ranked = {source: naming.matches(source, self._chosen) for source in sources}
        self._matches = {quantity: self._best(quantity) for quantity in QUANTITIES}

    def _best(self, quantity: str) -> list[tuple[Source, list[DataArray]]]:
        """The best-ranked variables of each file. Daily extremes and upper air serve only where there is no better."""
        ranked = [(source, found[quantity]) for source, found in self._ranked.items() if quantity in found]
        if quantity in self._chosen and not ranked:
            raise InputError(
                f"There is no variable {self._chosen[quantity][:60]!r} in the climate files. They hold {self.held()}.",
                "variable",
            )
        kind = min((found[0][0][0] for _, found in ranked), default=0)
        if kind == naming.ALOFT:
            return []
        return [(s, [v for rank, v in found if rank == found[0][0]]) for s, found in ranked if found[0][0][0] == kind]

    def held(self) -> str:
        names = sorted({name for source in self.sources for name, v in source.variables.items() if v.ndim >= 3})
        names = names or sorted({name for source in self.sources for name in source.variables})
        return ", ".join(names[:40]) + (f" and {len(names) - 40} more" if len(names) > 40 else "") or "no grids"

    def check_units(self, *quantities: str) -> None:
        """Ask for all the units that are wanting at once."""
        problems = []
        for quantity in filter(self.has, quantities):
            source, variables = self._matches[quantity][0]
            try:
                naming.unit_of(source, variables[0], quantity, self.options)
            except InputError as problem:
                problems.append(problem)
        if len(problems) > 1:
            raise InputErrors(problems)

    def unknown(self, quantity: str) -> list[str]:
        """The grids that were not recognised, and whose unit would suit a quantity."""
        known = {str(v.name) for found in self._ranked.values() for ranked in found.values() for _, v in ranked}
        suited = (
            name
            for source in self.sources
            for name, variable in source.variables.items()
            if variable.ndim > 2
            and not text(variable, "standard_name")
            and spelling(text(variable, "units")) in QUANTITIES[quantity].units.keys() - {"1"}
        )
        return sorted(set(suited) - known)

    def has(self, *quantities: str) -> bool:
        return all(self._matches[quantity] for quantity in quantities)

    def cube(self, quantity: str) -> Cube:
        if quantity not in self._cubes:
            cube = self._stored(quantity)
            self._cubes[quantity] = as_flux(cube, quantity, self._witness(cube)) if cube.summed else cube
        return self._cubes[quantity]

    def _stored(self, quantity: str) -> Cube:
        cube = joined([self._one(source, variables, quantity) for source, variables in self._matches[quantity]])
        self._maker.check_sample(cube, quantity)
        return cube

    def _witness(self, cube: Cube) -> tuple[Cube, str]:
        """The downward radiation, whose values show how all the radiation of its files was summed."""
        for quantity in filter(self.has, ("longwave_down", "shortwave_down")):
            if (witness := self._stored(quantity)).summed:
                return witness, quantity
        return cube, ""

    def _one(self, source: Source, variables: list[DataArray], quantity: str) -> Cube:
        if len(variables) > 1:
            raise InputError(
                f"{source.name} has several variables that could be {QUANTITIES[quantity].label}: "
                f"{', '.join(str(v.name) for v in variables)}. Choose with --variable {quantity}={variables[0].name}.",
                "variable",
            )
        return self._maker.make(source, variables[0], quantity)

    def climate(self, quantity: str) -> Climate:
        cube = self.cube(quantity)
        resolution, hours = cube.clock.cadence
        times = cube.clock.times
        if resolution != "hours":
            times = times.astype("M8[M]" if resolution == "months" else "M8[D]").astype(times.dtype)
            if not (np.diff(times) > np.timedelta64(0)).all():
                raise InputError(f"{cube.source.name} has several means for one date. Give files of one kind.")
        grid, zone = cube.grid, self._maker.timezone
        climate = Climate(grid, times, zone, {quantity: cube.field}, "", cube.source.name, hours, resolution)
        return replace(
            climate,
            key=fingerprint(cube.key, times, zone, grid.crs, grid.x_edges, grid.y_edges),
            origins={quantity: f"{cube.variable.name} in the file ({cube.unit})"},
            notes=cube.notes,
        )
