"""Which of a file's variables is which quantity, and in what unit."""

import re
from collections import defaultdict
from collections.abc import Mapping

from xarray import DataArray

from otc_dashboard.errors import InputError
from otc_dashboard.readers.climate.quantities import QUANTITIES, spelling
from otc_dashboard.readers.climate.sources import Source, text
from otc_dashboard.readers.options import ReadOptions
from otc_dashboard.records import AIR, RADIANT

_EXTREMES = {"tasmax": 2, "tmax": 2, "tx": 2, "mx2t": 2, "tasmin": 3, "tmin": 3, "tn": 3, "mn2t": 3}
ALOFT = 4
_VAGUE = "temperature", "temp", "tmean", "tg"
_NOT_OF_AIR = re.compile(r"(?i)\b(land[ -]surface|sea[ -]surface|skin|soil|ground temp\w*|globe|wet[ -]bulb|lst|sst)\b")

Rank = tuple[int, int]
"""Of a variable's kind (chosen, ordinary, a daily extreme, aloft) and then of its name. Low is best."""


_STANDARD = {standard: name for name, known in QUANTITIES.items() for standard in known.standard_names}
_WORDS = {
    word: name
    for name, known in QUANTITIES.items()
    for word in (name, known.label.replace(" ", "_"), *known.names, *known.standard_names)
}


def quantity_named(word: str) -> str | None:
    """The quantity that a user's or a file's word stands for."""
    return _WORDS.get(re.sub(r"[\s-]+", "_", word.strip().lower()))


def chosen_names(options: ReadOptions) -> dict[str, str]:
    """The variable that the user named for each quantity."""
    chosen = {}
    for word, name in options.variable.items():
        if quantity := quantity_named(word):
            chosen[quantity] = name
    return chosen


def matches(source: Source, chosen: Mapping[str, str]) -> dict[str, list[tuple[Rank, DataArray]]]:
    """For each quantity, the variables that could be it, the best first."""
    found = defaultdict(list)
    for variable in source.variables.values():
        if variable.ndim < 2:
            continue
        named = [quantity for quantity, name in chosen.items() if name.lower() == str(variable.name).lower()]
        for quantity in named:
            found[quantity].append(((0, int(chosen[quantity] != variable.name)), variable))
        if not named and (match := _match(variable)) and match[0] not in chosen:
            found[match[0]].append((match[1], variable))
    return {quantity: sorted(ranked, key=lambda pair: pair[0]) for quantity, ranked in found.items()}


def _match(variable: DataArray) -> tuple[str, Rank] | None:
    name, standard = str(variable.name).lower(), text(variable, "standard_name")
    if name in _EXTREMES:
        return AIR, (_EXTREMES[name], 0)
    if standard == AIR and _WORDS.get(name) == RADIANT:  # CF has no name for it, so files borrow this one
        standard = ""
    if name in _VAGUE and standard not in _STANDARD:
        described = text(variable, "long_name")
        if _NOT_OF_AIR.search(described) and not re.search(r"(?i)\bair\b|\b2 ?m", described):
            return None
        name = "mrt" if quantity_named(described) == RADIANT else name
    quantity = _STANDARD.get(standard) or _WORDS.get(name) or quantity_named(text(variable, "long_name"))
    if not quantity or standard.startswith(("sea_", "soil_")):
        return None
    names = QUANTITIES[quantity].names
    place = names.index(name) if name in names else len(names) + (standard not in _STANDARD)
    return quantity, (ALOFT if _aloft(variable) else 1, place)


def extreme_notes(variable: DataArray) -> tuple[str, ...]:
    kind = {2: "maximum", 3: "minimum"}.get(_EXTREMES.get(str(variable.name).lower(), 0))
    return (f"Air temperature is {variable.name}, each step's {kind} and not its mean.",) if kind else ()


def _aloft(variable: DataArray) -> bool:
    levels = {"plev", "level", "lev", "pressure_level", "model_level", "isobaricInhPa", "bottom_top", "hybrid"}
    return any(dim in levels and size > 1 for dim, size in variable.sizes.items())


def given_unit(variable: DataArray, quantity: str, options: ReadOptions) -> str | None:
    for word, unit in options.unit.items():
        if word.lower() == str(variable.name).lower() or quantity_named(word) == quantity:
            return unit
    return None


def unit_of(source: Source, variable: DataArray, quantity: str, options: ReadOptions) -> str:
    """The variable's unit, which the user or the file must state."""
    known = QUANTITIES[quantity]
    unit = given_unit(variable, quantity, options) or text(variable, "units") or text(variable, "unit")
    if quantity == "albedo" and unit in ("", "-"):
        return "1"
    if spelling(unit) not in known.units:
        problem = f"is in {unit[:40]!r}, which is not a unit of {known.label}" if unit else "has no unit"
        raise InputError(
            f"{variable.name} in {source.name} {problem}. Give it with --unit {quantity}=UNIT: {known.examples}.",
            "unit",
        )
    return unit
