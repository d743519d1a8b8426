"""Radiant temperature from a model's radiation and the sun's position."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from otc_dashboard.comfort import air, radiation
from otc_dashboard.comfort.sun import cos_zenith
from otc_dashboard.errors import InputError
from otc_dashboard.geometry import projection
from otc_dashboard.readers.climate.derived import named
from otc_dashboard.readers.climate.inputs import Inputs
from otc_dashboard.readers.climate.merging import merge, steps_at
from otc_dashboard.records import AIR, HUMIDITY, RADIANT, Climate, Field, Floats, Grid, Times

_PARTS = (
    (("shortwave_direct",), "the direct beam estimated from the sky's clearness"),
    (("shortwave_up", "shortwave_net", "albedo"), f"a ground albedo of {radiation.GROUND_ALBEDO} assumed"),
    (("longwave_down",), "a clear sky assumed for thermal radiation"),
    (("longwave_up", "longwave_net", "surface_temperature"), "the ground assumed to be at air temperature"),
)
"""For each flux besides sunlight: the quantities that give it, the best first, and what is done without them."""

_NO_SKY = 30.0  # W/m²: models write zero before their radiation scheme has first run


@dataclass(frozen=True, eq=False)
class _Radiant:
    """``spans`` is the period that each step's sunlight is the mean of."""

    fields: Mapping[str, Field]
    grid: Grid
    spans: Times

    def __call__(self, steps: slice, rows: slice, columns: slice) -> Floats:
        given = {name: field(steps, rows, columns) for name, field in self.fields.items()}
        sunlight, sun = given["shortwave_down"], self._sun(steps, rows, columns)
        direct = given.get("shortwave_direct")
        if direct is None:
            direct = sunlight * radiation.direct_share(sunlight, sun)
        sky = _from_sky(given)
        fluxes = sunlight, direct, _reflected(given), sky, _from_ground(given, sky)
        return radiation.mean_radiant_temperature(*fluxes, sun).astype(np.float32, copy=False)

    def _sun(self, steps: slice, rows: slice, columns: slice) -> Floats:
        """The mean cosine of the zenith angle while the sun is up."""
        x, y = self.grid.centres()
        place = projection.transformer(self.grid.crs, projection.LON_LAT).transform(*np.meshgrid(x[columns], y[rows]))
        starts, ends = self.spans[steps].T[:, :, None, None]
        moments = [starts] if (starts == ends).all() else [starts + (ends - starts) * k // 6 for k in (1, 3, 5)]
        heights = np.array([cos_zenith(moment, *place) for moment in moments], np.float32).clip(0)
        return heights.sum(axis=0) / (heights > 0).sum(axis=0, dtype=np.float32).clip(1)


def _reflected(given: Mapping[str, Floats]) -> Floats:
    if "shortwave_up" in given:
        return given["shortwave_up"]
    if "shortwave_net" in given:
        return given["shortwave_down"] - given["shortwave_net"]
    return given["shortwave_down"] * given.get("albedo", radiation.GROUND_ALBEDO)


def _from_sky(given: Mapping[str, Floats]) -> Floats:
    if "longwave_down" in given:
        return np.where(given["longwave_down"] < _NO_SKY, np.nan, given["longwave_down"])
    return radiation.clear_sky_longwave(given[AIR], air.vapour_pressure(given[AIR], given[HUMIDITY]))


def _from_ground(given: Mapping[str, Floats], sky: Floats) -> Floats:
    if "longwave_up" in given:
        return given["longwave_up"]
    if "longwave_net" in given:
        return sky - given["longwave_net"]
    return radiation.ground_longwave(given["surface_temperature" if "surface_temperature" in given else AIR], sky)


def _hourly(inputs: Inputs, quantity: str) -> bool:
    """Whether the files have it hour by hour, and not as one map or as monthly means, as albedo often is."""
    try:
        return inputs.has(quantity) and not inputs.cube(quantity).clock.dated
    except InputError as error:
        if error.option == "time":
            return False
        raise


def _needed(fields: Mapping[str, Field], needs: list[str]) -> dict[str, Field]:
    """Air temperature is read only where it stands in for the sky's or the ground's."""
    measured = "longwave_down" in needs and set(needs) & set(_PARTS[-1][0])
    return {name: field for name, field in fields.items() if name != AIR or not measured}


def radiant(inputs: Inputs, temperature: Climate | None, humidity: Climate | None) -> Climate | None:
    """Sunlight averaged over a day has no sun position, so daily and monthly files give none."""
    if inputs.has(RADIANT):
        return inputs.climate(RADIANT)
    if not temperature or temperature.resolution != "hours" or not _hourly(inputs, "shortwave_down"):
        return None
    needs, assumed = ["shortwave_down"], []
    for choices, assumption in _PARTS:
        usable = (q for q in choices if _hourly(inputs, q) and (q != "longwave_net" or "longwave_down" in needs))
        if found := next(usable, None):
            needs.append(found)
        else:
            assumed.append(assumption)
    weather = [temperature]
    if "longwave_down" not in needs:
        if not humidity:
            return None
        weather.append(humidity)
    together = merge([*weather, *map(inputs.climate, needs)])
    clock = inputs.cube("shortwave_down").clock
    origin = f"Estimated for a person in the open from the sun's position, {named(inputs, *needs)}"
    spans = np.stack([together.times] * 2, axis=1)
    summed = inputs.cube("shortwave_down").summed
    if clock.spans is not None and (summed or not clock.instants):
        spans = clock.spans[steps_at(inputs.climate("shortwave_down"), together.times, temperature.step_hours)]
    if summed:
        origin += ", with sums of energy turned into the mean flux of each step"
    field = _Radiant(_needed(together.fields, needs), together.grid, spans)
    return replace(together, fields={RADIANT: field}, origins={RADIANT: "; ".join([origin, *assumed])})
