"""Which of a file's variables is which quantity, and in what unit."""

import re
from collections.abc import Mapping

from otc_dashboard.errors import InputError
from otc_dashboard.readers.climate.quantities import QUANTITIES, spelling
from otc_dashboard.readers.climate.sources import Source, Variable
from otc_dashboard.readers.options import ReadOptions
from otc_dashboard.records import AIR

_EXTREMES = {"tasmax": 2, "tmax": 2, "tx": 2, "mx2t": 2, "tasmin": 3, "tmin": 3, "tn": 3, "mn2t": 3}
ALOFT = 4


def quantity_named(word: str) -> str | None:
    """The quantity that a user's or a file's word stands for."""
    word = re.sub(r"[\s-]+", "_", word.strip().lower())
    for name, quantity in QUANTITIES.items():
        if word in (name, quantity.label.replace(" ", "_"), *quantity.names, *quantity.standard_names):
            return name
    return None


def chosen_names(options: ReadOptions) -> dict[str, str]:
    """The variable that the user named for each quantity."""
    chosen = {}
    for word, name in options.variable.items():
        if quantity := quantity_named(word):
            chosen[quantity] = name
    return chosen


def matches(source: Source, quantity: str, chosen: Mapping[str, str]) -> list[tuple[tuple[int, int], Variable]]:
    """The variables that could be a quantity, each with a rank: first of its kind, then of its name. Low is best."""
    gridded = [variable for variable in source.variables.values() if len(variable.dims) >= 2]
    if quantity in chosen:
        exact = [variable for variable in gridded if variable.name == chosen[quantity]]
        return [((0, 0), v) for v in exact or gridded if v.name.lower() == chosen[quantity].lower()]
    taken = {name.lower() for name in chosen.values()}
    ranked = [(_rank(variable, quantity), variable) for variable in gridded if variable.name.lower() not in taken]
    return sorted(((rank, variable) for rank, variable in ranked if rank), key=lambda pair: pair[0])


def _rank(variable: Variable, quantity: str) -> tuple[int, int] | None:
    known, name, standard = QUANTITIES[quantity], variable.name.lower(), variable.text("standard_name")
    if any(standard in other.standard_names for other in QUANTITIES.values() if other is not known):
        return None
    if standard.startswith(("sea_", "soil_")):
        return None
    if quantity == AIR and name in _EXTREMES:
        return _EXTREMES[name], 0
    if name in known.names:
        place = known.names.index(name)
    elif standard in known.standard_names:
        place = len(known.names)
    elif quantity_named(variable.text("long_name")) == quantity:
        place = len(known.names) + 1
    else:
        return None
    return (ALOFT if _aloft(variable) else 1), place


def _aloft(variable: Variable) -> bool:
    levels = {"plev", "level", "lev", "pressure_level", "model_level", "isobaricInhPa", "bottom_top", "hybrid"}
    return any(dim in levels and size > 1 for dim, size in zip(variable.dims, variable.shape, strict=True))


def given_unit(variable: Variable, quantity: str, options: ReadOptions) -> str | None:
    for word, unit in options.unit.items():
        if word.lower() == variable.name.lower() or quantity_named(word) == quantity:
            return unit
    return None


def unit_of(source: Source, variable: Variable, quantity: str, options: ReadOptions) -> str:
    """The variable's unit, which the user or the file must state."""
    known = QUANTITIES[quantity]
    unit = given_unit(variable, quantity, options) or variable.text("units") or variable.text("unit")
    if quantity == "albedo" and unit in ("", "-"):
        return "1"
    if spelling(unit) not in known.units:
        problem = f"is in {unit[:40]!r}, which is not a unit of {known.label}" if unit else "has no unit"
        raise InputError(
            f"{variable.name} in {source.name} {problem}. Give it with --unit {quantity}=UNIT: {known.examples}.",
            "unit",
        )
    return unit
