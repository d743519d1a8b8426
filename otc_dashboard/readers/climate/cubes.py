"""One quantity on one grid and time axis, and how it is made from a stored variable."""

import re
from dataclasses import dataclass, replace

import numpy as np

from otc_dashboard.errors import InputError
from otc_dashboard.readers.climate import axes, wrf
from otc_dashboard.readers.climate.clock import Clock, read_clock, tidy, time_variable
from otc_dashboard.readers.climate.fields import Computed, Gathered, first_known
from otc_dashboard.readers.climate.grids import Placement
from otc_dashboard.readers.climate.local_time import Place, place_zone, to_utc
from otc_dashboard.readers.climate.naming import extreme_notes, given_unit, unit_of
from otc_dashboard.readers.climate.quantities import ENERGY, QUANTITIES, spelling
from otc_dashboard.readers.climate.sources import Source, Variable, check_size
from otc_dashboard.readers.climate.stored import Stored, Unpacking, packing
from otc_dashboard.readers.options import ReadOptions
from otc_dashboard.records import HUMIDITY, Field, Grid, fingerprint

_HEIGHT_IN_NAME = re.compile(r"^(?:[uv]|si|ws|wspd)_?(\d+)m?$|^(\d+)(?:[uv]|si)$|_(\d+)m")
_HEIGHT_IN_TEXT = re.compile(r"(\d+(?:\.\d+)?)[ -]?(?:m\b(?![ /]*s)|met(?:re|er))")


@dataclass(frozen=True, eq=False)
class Cube:
    """``summed`` marks radiation that is still in J/m². ``height`` is in metres above the ground, where stated."""

    field: Field
    grid: Grid
    clock: Clock
    source: Source
    variable: Variable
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
        self._placements: dict[object, Placement] = {}
        self._clocks: dict[object, Clock] = {}

    def make(self, source: Source, variable: Variable, quantity: str) -> Cube:
        sizes = dict(zip(variable.dims, variable.shape, strict=True))
        rows, columns = axes.horizontal(source, variable)
        time_dim = _time_dimension(source, variable, (rows, columns))
        check_size(source, variable, sizes.get(time_dim, 1), sizes[rows] * sizes[columns])
        placement = self._placement(source, variable)
        if not self.timezone:
            self.timezone, self._zone_notes = place_zone(placement.grid, source, self.options, self._place)
        clock = self._clock(source, variable, sizes.get(time_dim, 1))
        unit = unit_of(source, variable, quantity, self.options)
        others = [dim for dim in variable.dims if dim not in (time_dim, rows, columns)]
        layers, height = _layers(source, variable, others, 10 if "wind" in quantity else 2)
        places = variable.dims.index(time_dim) if time_dim else None, *map(variable.dims.index, (rows, columns))
        unpack = _unpacking(source, variable, quantity, unit)
        parts = tuple(
            Stored(variable.read, variable.shape, variable.chunks, places, layer, placement.flipped, unpack)  # type: ignore[arg-type]
            for layer in layers
        )
        field: Field = parts[0] if len(parts) == 1 else Computed(first_known, parts)
        if placement.cells:
            field = Gathered(field, *placement.cells)
        key = fingerprint(source.digest, quantity, list(source.variables).index(variable.name), unit, clock.times)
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

    def _placement(self, source: Source, variable: Variable) -> Placement:
        key = source, variable.dims, variable.text("grid_mapping")
        if key not in self._placements:
            self._placements[key] = axes.placement(source, variable, self.options)
        return self._placements[key]

    def _clock(self, source: Source, variable: Variable, steps: int) -> Clock:
        key = source, variable.dims, variable.text("cell_methods"), variable.text("GRIB_stepType")
        if key not in self._clocks:
            self._clocks[key] = self._read_clock(source, variable, steps)
        return self._clocks[key]

    def _read_clock(self, source: Source, variable: Variable, steps: int) -> Clock:
        time = time_variable(source, variable)
        written_in = time.text("clock") if time else ""
        zone = (
            None if written_in == "utc" else self.options.stamps or (self.timezone if written_in == "local" else None)
        )
        clock = wrf.clock(source) if wrf.is_wrf(source) else None
        if not clock and time:
            clock = read_clock(source, variable, time)
        if not clock and self.options.time and steps == 1:
            clock, zone = Clock(_given_time(self.options.time), instants=True), self.options.stamps or self.timezone
        if not clock or len(clock.times) != steps:
            remedy = 'Give its local time, as in --time "2024-06-21 14:00".' if steps == 1 else "Date each step."
            raise InputError(f"{source.name} does not say what time {variable.name} is for. {remedy}", "time")
        times = tidy(clock.times)
        spans = None if clock.spans is None else tidy(clock.spans)
        if zone and not clock.dated:
            in_utc = to_utc(times, zone)
            times, spans = in_utc, None if spans is None else spans + (in_utc - times)[:, None]
        return replace(clock, times=times, spans=spans)


def _given_time(text: str) -> np.ndarray:
    if re.fullmatch(r"\d{4}-\d\d-\d\d[ T]\d\d(:\d\d){0,2}", text.strip()):
        try:
            return np.array([text.strip()], "M8[s]")
        except ValueError:
            pass
    raise InputError(f"The time {text[:40]!r} cannot be read. Write it as 2024-06-21 14:00.", "time")


def _time_dimension(source: Source, variable: Variable, horizontal: tuple[str, str]) -> str:
    if time := time_variable(source, variable):
        return max(zip(time.shape, time.dims, strict=True), default=(1, ""))[1]
    return next((dim for dim in variable.dims if dim.lower() in ("time", "band") and dim not in horizontal), "")


def _layers(
    source: Source, variable: Variable, dims: list[str], wanted: float
) -> tuple[list[dict[int, int]], float | None]:
    """The index along each further dimension, and the height there. ERA5's two versions give a layer each."""
    layers: list[dict[int, int]] = [{}]
    height = _stated_height(source, variable)
    for dim in dims:
        axis = variable.dims.index(dim)
        size, levels = variable.shape[axis], source.variables.get(dim)
        indices = [0]
        if levels and _is_height(levels):
            indices = [int(np.abs(levels.values() - wanted).argmin())]
            height = float(levels.values()[indices[0]])
        elif dim == "expver" and size <= 4:
            indices = list(range(size))
        elif size > 1:
            raise InputError(
                f"{variable.name} in {source.name} has {size} layers along {dim!r}. One layer near the ground is "
                "needed: cut the file to it, or download the 2 m and 10 m fields."
            )
        layers = [{**layer, axis: index} for layer in layers for index in indices]
    return layers, height


def _level_notes(source: Source, variable: Variable) -> tuple[str, ...]:
    return tuple(
        f"{variable.name} is at {level.values().item():g} {level.text('units')}, which may be far above the ground."
        for level in source.coordinates(variable)
        if level.shape in ((), (1,))
        and level.name in (*variable.dims, *variable.text("coordinates").split())
        and spelling(level.text("units")) in QUANTITIES["pressure"].units
    )


def _is_height(coordinate: Variable) -> bool:
    named = coordinate.text("standard_name") == "height" or coordinate.name.lower().startswith(("height", "z"))
    return named and len(coordinate.dims) <= 1 and coordinate.text("units") in ("m", "meters", "metres")


def _stated_height(source: Source, variable: Variable) -> float | None:
    """Names come first: a file with one height coordinate often lists it for all its variables."""
    said = f"{variable.text('long_name')} {variable.text('description')}".lower()
    if found := _HEIGHT_IN_NAME.search(variable.name.lower()) or _HEIGHT_IN_TEXT.search(said):
        return float(next(filter(None, found.groups())))
    listed = [source.variables.get(name) for name in variable.text("coordinates").split()]
    heights = [float(other.values()) for other in listed if other and not other.dims and _is_height(other)]
    if variable.name.lower() in ("sfcwind", "uas", "vas") and heights == [2.0] and "tas" in source.variables:
        return None
    return max(heights, default=None)


def _unpacking(source: Source, variable: Variable, quantity: str, unit: str) -> Unpacking:
    known = QUANTITIES[quantity]
    low, high = (-1e14, 1e14) if spelling(unit) in ENERGY else (known.low, known.high)
    complaint = (
        f"{variable.name} in {source.name} holds",
        f"({unit}), but {known.label} lies between {round(known.low)} and {known.high:g} {known.unit}. "
        f"Correct the file, or give its true unit with --unit {quantity}=UNIT.",
    )
    return Unpacking(packing(variable), *known.units[spelling(unit)], low, high, complaint)
