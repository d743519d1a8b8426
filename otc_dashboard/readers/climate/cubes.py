"""One quantity on one grid and time axis, and how it is made from a stored variable."""

import re
from collections.abc import Hashable
from dataclasses import dataclass, replace

import numpy as np
from xarray import DataArray

from otc_dashboard.errors import InputError
from otc_dashboard.readers import limits
from otc_dashboard.readers.climate import axes, wrf
from otc_dashboard.readers.climate.clock import Clock, read_clock, tidy, time_variable
from otc_dashboard.readers.climate.fields import Computed, Gathered, first_known
from otc_dashboard.readers.climate.grids import Placement
from otc_dashboard.readers.climate.local_time import Place, place_zone
from otc_dashboard.readers.climate.naming import extreme_notes, given_unit, unit_of
from otc_dashboard.readers.climate.quantities import ENERGY, QUANTITIES, spelling
from otc_dashboard.readers.climate.sources import Source, chunk_size, text
from otc_dashboard.readers.climate.stored import Conversion, Stored
from otc_dashboard.readers.options import ReadOptions
from otc_dashboard.readers.timezones import named_zone
from otc_dashboard.records import HUMIDITY, Field, Grid, fingerprint
from otc_dashboard.times import to_utc

_HEIGHT_IN_NAME = re.compile(r"^(?:[uv]|si|ws|wspd)_?(\d+)m?$|^(\d+)(?:[uv]|si)$|_(\d+)m")
_HEIGHT_IN_TEXT = re.compile(r"(\d+(?:\.\d+)?)[ -]?(?:m\b(?![ /]*s)|met(?:re|er))")


@dataclass(frozen=True, eq=False)
class Cube:
    """``summed`` marks radiation that is still in J/m². ``height`` is in metres above the ground, where stated."""

    field: Field
    grid: Grid
    clock: Clock
    source: Source
    variable: DataArray
    unit: str
    key: str
    height: float | None
    summed: bool
    notes: tuple[str, ...]


class Cubes:
    """Makes the cubes of one reading, and works out each file's grid and clock once."""

    def __init__(self, options: ReadOptions, place: Place | None) -> None:
        self.options, self._place = options, place
        self.timezone = ""
        self._zone_notes: tuple[str, ...] = ()
        self._placements: dict[object, tuple[tuple[Hashable, Hashable, Hashable], Placement]] = {}
        self._clocks: dict[object, Clock] = {}

    def make(self, source: Source, variable: DataArray, quantity: str) -> Cube:
        dims, placement = self._placement(source, variable)
        if not self.timezone:
            self.timezone, self._zone_notes = place_zone(placement.grid, source, self.options, self._place)
        clock = self._clock(source, variable, variable.sizes.get(dims[0], 1))
        unit = unit_of(source, variable, quantity, self.options)
        others = [dim for dim in variable.dims if dim not in dims]
        layers, height = _layers(source, variable, others, 10 if "wind" in quantity else 2)
        key = fingerprint(source.digest, quantity, list(source.variables).index(str(variable.name)), unit, clock.times)
        convert, values = Conversion.of(source, variable, quantity, unit), source.unpacked(variable, np.float32)
        parts = tuple(
            Stored(values.isel(layer), dims, placement.flipped, convert, f"{key} {layer}") for layer in layers
        )
        field: Field = parts[0] if len(parts) == 1 else Computed(first_known, parts)
        if placement.cells:
            field = Gathered(field, *placement.cells)
        notes = *source.notes, *placement.notes, *clock.notes, *(() if clock.dated else self._zone_notes)
        notes += _level_notes(source, variable) + extreme_notes(variable)
        summed = spelling(unit) in ENERGY
        return Cube(field, placement.grid, clock, source, variable, unit, key, height, summed, notes)

    def check_sample(self, cube: Cube, quantity: str) -> None:
        """Read a little, so that a wrong unit is refused at once."""
        row, column = (max(0, length // 2 - 250) for length in cube.grid.shape)
        sample = cube.field(slice(0, 1), slice(row, row + 500), slice(column, column + 500))
        stated = not given_unit(cube.variable, quantity, self.options)
        if quantity == HUMIDITY and stated and 0 < np.fmax.reduce(sample, None) <= 1.1:
            raise InputError(
                f"{cube.variable.name} in {cube.source.name} is said to be in {cube.unit}, but its values look like "
                f"fractions. Say which with --unit {quantity}=1 or --unit {quantity}=%.",
                "unit",
            )

    def _placement(self, source: Source, variable: DataArray) -> tuple[tuple[Hashable, Hashable, Hashable], Placement]:
        """The dimensions of steps, rows and columns, and where the cells lie."""
        key = source, variable.dims, text(variable, "grid_mapping")
        if key not in self._placements:
            found = axes.Axes.of(source, variable)
            dims = _time_dimension(source, variable, found.dims), *found.dims
            _check_size(source, variable, dims)
            self._placements[key] = dims, axes.placement(source, variable, found, self.options)
        _check_size(source, variable, self._placements[key][0])  # each variable has chunks of its own
        return self._placements[key]

    def _clock(self, source: Source, variable: DataArray, steps: int) -> Clock:
        key = source, variable.dims, text(variable, "cell_methods"), text(variable, "GRIB_stepType")
        if key not in self._clocks:
            self._clocks[key] = self._read_clock(source, variable, steps)
        return self._clocks[key]

    def _read_clock(self, source: Source, variable: DataArray, steps: int) -> Clock:
        time = time_variable(source, variable)
        written_in = text(time, "clock") if time is not None else ""
        zone = (
            None if written_in == "utc" else self.options.stamps or (self.timezone if written_in == "local" else None)
        )
        clock = wrf.clock(source) if wrf.is_wrf(source) else None
        if not clock and time is not None:
            clock = read_clock(source, variable, time)
        if not clock and self.options.time and steps == 1:
            clock, zone = Clock(_given_time(self.options.time), instants=True), self.options.stamps or self.timezone
        if not clock or len(clock.times) != steps:
            remedy = 'Give its local time, as in --time "2024-06-21 14:00".' if steps == 1 else "Date each step."
            raise InputError(f"{source.name} does not say what time {variable.name} is for. {remedy}", "time")
        times = tidy(clock.times)
        spans = None if clock.spans is None else tidy(clock.spans)
        if zone and not clock.dated:
            in_utc = to_utc(times, named_zone(zone, "stamps"))
            times, spans = in_utc, None if spans is None else spans + (in_utc - times)[:, None]
        return replace(clock, times=times, spans=spans)


def _given_time(given: str) -> np.ndarray:
    if re.fullmatch(r"\d{4}-\d\d-\d\d[ T]\d\d(:\d\d){0,2}", given.strip()):
        try:
            return np.array([given.strip()], "M8[s]")
        except ValueError:
            pass
    raise InputError(f"The time {given[:40]!r} cannot be read. Write it as 2024-06-21 14:00.", "time")


def _check_size(source: Source, variable: DataArray, dims: tuple[Hashable, ...]) -> None:
    """Refuse a variable that is empty or past the limits, before any of it is read."""
    if not variable.size:
        raise InputError(f"{variable.name} in {source.name} holds no values. Export the file again.")
    steps, rows, columns = (variable.sizes.get(dim, 1) for dim in dims)
    for count, limit, what in (
        (rows * columns, limits.CELLS, "cells"),
        (steps, limits.STEPS, "time steps"),
        (steps * rows * columns, limits.GRID_VALUES, "values"),
        (chunk_size(variable) * 4, limits.CHUNK_BYTES, "bytes in one chunk"),
    ):
        limits.check_count(count, limit, what, f"{variable.name} in {source.name}", "Cut it to your city and season.")


def _time_dimension(source: Source, variable: DataArray, horizontal: tuple[Hashable, Hashable]) -> Hashable:
    if (time := time_variable(source, variable)) is not None:
        return max(time.dims, key=lambda dim: time.sizes[dim], default="")
    return next((dim for dim in variable.dims if str(dim).lower() in ("time", "band") and dim not in horizontal), "")


def _layers(
    source: Source, variable: DataArray, dims: list[Hashable], wanted: float
) -> tuple[list[dict[Hashable, int]], float | None]:
    """The index along each further dimension, and the height there. ERA5's two versions give a layer each."""
    layers: list[dict[Hashable, int]] = [{}]
    height = _stated_height(source, variable)
    for dim in dims:
        size, levels, indices = variable.sizes[dim], source.variables.get(str(dim)), [0]
        if levels is not None and _is_height(levels):
            heights = source.values(levels)
            indices = [int(np.abs(heights - wanted).argmin())]
            height = float(heights[indices[0]])
        elif dim == "expver" and size <= 4:
            indices = list(range(size))
        elif size > 1:
            raise InputError(
                f"{variable.name} in {source.name} has {size} layers along {dim!r}. One layer near the ground is "
                "needed: cut the file to it, or download the 2 m and 10 m fields."
            )
        layers = [{**layer, dim: index} for layer in layers for index in indices]
    return layers, height


def _level_notes(source: Source, variable: DataArray) -> tuple[str, ...]:
    return tuple(
        f"{variable.name} is at {source.values(level).item():g} {text(level, 'units')}, "
        "which may be far above the ground."
        for level in source.coordinates(variable)
        if level.shape in ((), (1,))
        and level.name in (*variable.dims, *text(variable, "coordinates").split())
        and spelling(text(level, "units")) in QUANTITIES["pressure"].units
    )


def _is_height(coordinate: DataArray) -> bool:
    named = text(coordinate, "standard_name") == "height" or str(coordinate.name).lower().startswith(("height", "z"))
    return named and coordinate.ndim <= 1 and text(coordinate, "units") in ("m", "meters", "metres")


def _stated_height(source: Source, variable: DataArray) -> float | None:
    """Names come first: a file with one height coordinate often lists it for all its variables."""
    said = f"{text(variable, 'long_name')} {text(variable, 'description')}".lower()
    if found := _HEIGHT_IN_NAME.search(str(variable.name).lower()) or _HEIGHT_IN_TEXT.search(said):
        return float(next(filter(None, found.groups())))
    listed = [source.variables[name] for name in text(variable, "coordinates").split() if name in source.variables]
    heights = [float(source.values(other)) for other in listed if not other.dims and _is_height(other)]
    if str(variable.name).lower() in ("sfcwind", "uas", "vas") and heights == [2.0] and "tas" in source.variables:
        return None
    return max(heights, default=None)
