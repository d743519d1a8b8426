"""A station column's numbers, in the product's units."""

import re

import numpy as np

from otc_dashboard.comfort.air import wind_at
from otc_dashboard.errors import InputError
from otc_dashboard.readers.climate.quantities import QUANTITIES, Quantity, spelling
from otc_dashboard.readers.options import ReadOptions
from otc_dashboard.readers.stations.columns import DIRECTION, spaced
from otc_dashboard.records import HUMIDITY, RADIANT, WIND, Floats

_COMPASS = Quantity("wind direction", "°", {"": (1, 0)}, "degrees", 0, 360, (), ())
_SENTINELS = (-99, -99.9, -99.99, 999, 999.9, 9999, 9999.9, 99999, 6999, 32767, 65535)
_IN_THE_NAME = {"tmpf": "f", "dwpf": "f", "tempf": "f", "tmpc": "c", "dwpc": "c", "tempc": "c", "sknt": "kt"}
_HOTTEST_AIR = 57.0
_MOST_IMPOSSIBLE = 0.2


def quantity(variable: str) -> Quantity:
    return _COMPASS if variable == DIRECTION else QUANTITIES[variable]


def unit_remedy(variable: str) -> str:
    return f"Give its unit with --unit {variable}=UNIT: {quantity(variable).examples}."


def stated_unit(variable: str, header: str, options: ReadOptions) -> str | None:
    """The unit that a header gives, in brackets or as its last words, or else the one that the user gives."""
    known, words = quantity(variable).units, spaced(header).split()
    endings = ["/".join(words[-2:]), *words[:0:-1], _IN_THE_NAME.get("".join(words), "?")]
    written = [*re.findall(r"[(\[](.*?)[)\]]", header), *re.findall(r"%|℃|°\s*[CF]", header), *endings]
    spelt = ({"ms": "m/s", "kmph": "km/h"}.get(text, spelling(text)) for text in written if text != "1")
    if unit := next((unit for unit in spelt if unit in known), None):
        return unit
    given = options.unit.get(variable)
    if given and variable != DIRECTION and spelling(given) not in known:
        raise InputError(
            f"{given!r} is not a unit of {quantity(variable).label}. Use {quantity(variable).examples}.", "unit"
        )
    return spelling(given) if given and variable != DIRECTION else None


def converted(
    raw: Floats, variable: str, header: str, source: str, options: ReadOptions
) -> tuple[Floats | None, list[str]]:
    """The values, without marks for "missing" or impossible ones, and notes. None if they cannot be used."""
    kind, notes = quantity(variable), []
    values = np.where((raw <= -900) | np.isin(raw, _SENTINELS), np.nan, raw)
    if np.isnan(values).all():
        return None, []
    remedy = unit_remedy(variable)
    unit = "" if variable == DIRECTION else stated_unit(variable, header, options)
    if unit is None and variable == WIND:
        return None, [f"The wind in {source} was left out, because {header} states no unit. {remedy}"]
    if unit is None:
        unit = _plausible_unit(values, variable)
        if unit is None:
            raise InputError(
                f"{source} states no unit for {kind.label}, and values up to {np.nanmax(values):g} "
                f"are not plausible in {kind.unit}. {remedy}",
                "unit",
            )
        if unit != "%":
            said = {"c": "°C", "k": "kelvin", "1": "a fraction"}[unit]
            notes.append(f"{source} states no unit for {kind.label}; it was taken as {said}.")
    factor, offset = kind.units[unit]
    values = values * factor + offset
    impossible = (values < kind.low) | (values > kind.high)
    if impossible.sum() > _MOST_IMPOSSIBLE * np.isfinite(values).sum() and len(np.unique(raw[impossible])) > 1:
        raise InputError(
            f"{source}: {kind.label} of {_examples(values[impossible])} "
            f"{kind.unit} is not possible; it lies between {kind.low:.0f} and {kind.high:g}. {remedy}",
            "unit",
        )
    values[impossible] = np.nan
    if (dropped := np.isnan(values) & np.isfinite(raw)).any():
        marks = _examples(raw[dropped])
        notes.append(f"Impossible values of {kind.label} in {source} count as missing: {dropped.sum():,} ({marks}).")
    if variable == WIND and (height := _height(header) or options.wind_height or 10) != 10:
        values = wind_at(values, height, 10)
        notes.append(f"The wind in {source} was moved from {height:g} m to 10 m.")
    return values, notes


def _examples(values: Floats) -> str:
    return ", ".join(f"{value:g}" for value in np.unique(values)[::-1][:3])


def _plausible_unit(values: Floats, variable: str) -> str | None:
    low, middle, high = np.nanpercentile(values, [2, 50, 98], method="nearest")
    if variable == HUMIDITY:
        return "1" if high <= 1.1 else "%"
    if low > 200 and high < 350:
        return "k"
    if variable == RADIANT:
        return "c" if middle < 70 else None
    return "c" if high <= _HOTTEST_AIR and middle < 45 else None


def _height(header: str) -> float | None:
    found = re.search(r"(\d+(?:\.\d+)?) ?m(?![a-z/])", header.lower())
    return float(found[1]) if found and 0.1 < float(found[1]) <= 200 else None
