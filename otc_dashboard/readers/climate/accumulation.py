"""Radiation that is stored as energy, J/m², as the mean flux of each step, W/m²."""

from dataclasses import dataclass, replace

import numpy as np

from otc_dashboard.comfort.radiation import SOLAR_CONSTANT
from otc_dashboard.comfort.sun import cos_zenith
from otc_dashboard.errors import InputError
from otc_dashboard.readers.climate import grids
from otc_dashboard.readers.climate.clock import HOUR, spacing_hours
from otc_dashboard.readers.climate.cubes import Cube
from otc_dashboard.readers.climate.fields import picked
from otc_dashboard.readers.climate.quantities import QUANTITIES
from otc_dashboard.records import Bools, Field, Floats, Times

_LONGEST = 6 * HOUR  # a mean over more than this says little about one hour
_ECMWF_NAMES = "ssrd", "strd", "ssr", "str", "fdir"
_SECOND = np.timedelta64(1, "s")


@dataclass(frozen=True, eq=False)
class _Flux:
    """``earlier`` is the sum that each step had already reached, where ``continued``."""

    total: Field
    earlier: Field
    continued: Bools
    seconds: Floats
    quantity: str
    name: str

    def __call__(self, steps: slice, rows: slice, columns: slice) -> Floats:
        energy = self.total(steps, rows, columns)
        if (continued := self.continued[steps]).any():
            energy[continued] -= self.earlier(steps, rows, columns)[continued]
        flux = energy / self.seconds[steps, None, None]
        known = QUANTITIES[self.quantity]
        if (wrong := (flux < known.low - 50) | (flux > known.high)).any():
            raise InputError(
                f"{self.name} gives {flux[wrong][0]:,.0f} W/m², which {known.label} cannot be. Give radiation as "
                "W/m², or as J/m² summed over each step, since midnight UTC or since the run began.",
                "unit",
            )
        return flux


def as_flux(cube: Cube, quantity: str, witness: tuple[Cube, str]) -> Cube:
    """The flux, with the period that each value is the mean of. A step whose sum cannot be split is missing."""
    times = cube.clock.times
    starts, ends = cube.clock.spans.T if cube.clock.spans is not None else (_starts(cube, *witness), times)
    continued = np.r_[False, starts[1:] == starts[:-1]]
    begins = np.where(continued, np.roll(ends, 1), starts)
    usable = (ends > begins) & (ends - begins <= _LONGEST)
    seconds = np.where(usable, (ends - begins).astype("m8[s]").astype(float), np.nan).astype(np.float32)
    earlier = picked(cube.field, np.where(continued, np.arange(len(times)) - 1, -1), cube.grid.shape)
    field = _Flux(cube.field, earlier, continued, seconds, quantity, f"{cube.variable.name} in {cube.source.name}")
    spans = np.stack([np.where(usable, begins, ends), ends], axis=1)
    return replace(cube, field=field, clock=replace(cube.clock, spans=spans))


def _starts(cube: Cube, witness: Cube, quantity: str) -> Times:
    """When each sum began, for a file that does not say. ERA5 and ERA5-Land differ in nothing but their values."""
    times = cube.clock.times
    spacing = min(spacing_hours(times) or 1.0, 6.0)
    hours = 1.0 if str(cube.variable.name).lower() in _ECMWF_NAMES else spacing
    step = np.timedelta64(round(hours * 3600), "s")
    if not quantity:
        return times - step
    row, column = (slice(length // 2 - min(length // 2, 100), length // 2 + 100) for length in witness.grid.shape)
    sample = witness.field(slice(0, 50), row, column)
    sums, stamps = np.fmax.reduce(sample, (1, 2)), witness.clock.times[:50]
    if quantity == "longwave_down":
        most: Floats | float = 600.0
    else:
        west, south, east, north = grids.bounds(witness.grid)
        moments = stamps[:, None, None, None] - step * np.array([0, 1, 2])[:, None, None] // 2
        sun = cos_zenith(moments, np.linspace(west, east, 9)[:, None], np.linspace(south, north, 5))
        most = SOLAR_CONSTANT * sun.max(axis=(1, 2, 3)).clip(0) + 30
    if not (sums / (hours * 3600) > most).any():
        return times - step
    days = (stamps - _SECOND).astype("M8[D]")
    rises = np.diff(sums) >= -1e-4 * np.fmax.reduce(sums)
    across_days = (np.diff(days) > np.timedelta64(0)) & (np.diff(stamps) <= _LONGEST)
    if not (rises | np.isnan(np.diff(sums)))[np.diff(days) == np.timedelta64(0)].all():
        return times - np.timedelta64(round(spacing * 3600), "s")
    if across_days.any() and rises.all():
        return np.full_like(times, times[0])
    return (times - _SECOND).astype("M8[D]").astype(times.dtype)
