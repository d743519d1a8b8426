"""From files to one ``Climate``."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from otc_dashboard.errors import InputError
from otc_dashboard.readers.climate import derived, wrf
from otc_dashboard.readers.climate.formats import open_sources
from otc_dashboard.readers.climate.inputs import Inputs
from otc_dashboard.readers.climate.local_time import Place
from otc_dashboard.readers.climate.merging import merge
from otc_dashboard.readers.climate.quantities import QUANTITIES
from otc_dashboard.readers.climate.radiant import radiant
from otc_dashboard.readers.climate.sources import Source, text
from otc_dashboard.readers.options import ReadOptions
from otc_dashboard.records import AIR, VARIABLES, Climate
from otc_dashboard.wording import listed


def read_climate(paths: Sequence[Path], options: ReadOptions, place: Place | None = None) -> Climate:
    """The climate in one or more files, folders or zip archives, which may split it by time, by variable or both.

    ``place`` is the city's longitude and latitude, which settles the time zone of a grid that spans several.
    """
    if not paths:
        raise InputError("No climate file was given. Give at least one.")
    sources = [
        wrf.with_whole_sums(wrf.with_projection(source))
        for path in paths
        for source in open_sources(Path(path), options)
    ]
    wrf.check_one_fixed_domain(sources)
    inputs = Inputs(sources, options, place)
    inputs.check_units(*VARIABLES)
    temperature = inputs.climate(AIR) if inputs.has(AIR) else None
    humidity = derived.humidity(inputs)
    parts = [
        part for part in (temperature, humidity, derived.wind(inputs), radiant(inputs, temperature, humidity)) if part
    ]
    name = _listed([Path(path).resolve().name for path in paths])
    if not parts:
        if all(variable.ndim < 2 for source in sources for variable in source.variables.values()):
            raise InputError(
                f"{name} holds no grid, only single series: {inputs.held()}. Keep longitude and latitude as "
                "dimensions when you cut the file, or give the series as a table of stations."
            )
        usual = "T2, at 2 m" if any(map(wrf.is_wrf, sources)) else "such as tas, t2m or T2"
        raise InputError(
            f"{name} has no air temperature near the ground ({usual}). It holds {inputs.held()}. "
            "Give a file that has it, or name the variable with --variable air_temperature=NAME.",
            "variable",
        )
    climate = merge(parts)
    notes = *climate.notes, *_step_notes(climate), *_unknown_notes(climate, inputs)
    return replace(climate, source=name, label=_label(sources), notes=notes)


def _unknown_notes(climate: Climate, inputs: Inputs) -> list[str]:
    """A variable under an unusual name would otherwise be missed in silence, and the plan made on a poorer index."""
    return [
        f"No {QUANTITIES[variable].label} was found. If it is among the unused variables ({listed(unknown)}), "
        f"name it with --variable {variable}=NAME."
        for variable in VARIABLES
        if variable not in climate.fields and (unknown := inputs.unknown(variable))
    ]


def _listed(names: list[str]) -> str:
    names = sorted(set(names))
    return ", ".join(names) if len(names) <= 3 else f"{names[0]} and {len(names) - 1:,} more files"


def _label(sources: Sequence[Source]) -> str:
    labels = [text(source.data, "caveat")[:200] for source in sources if text(source.data, "caveat")]
    about = " ".join(text(s.data, name) for s in sources for name in ("title", "source", "comment"))
    if re.search(r"\bsynthetic\b(?! aperture)", about, re.I) and "synthetic" not in " ".join(labels).lower():
        labels.insert(0, "Synthetic climate")
    return ", ".join(dict.fromkeys(labels))


def _step_notes(climate: Climate) -> list[str]:
    if climate.resolution == "hours":
        return []
    days = climate.step_hours / 24
    kind = (
        "daily"
        if days < 1.5
        else "monthly"
        if 27 <= days <= 32
        else "yearly"
        if 359 <= days <= 367
        else f"{days:.0f}-day"
    )
    return [f"The climate holds {kind} values. They have no hours of the day, and hide the hottest ones."]
