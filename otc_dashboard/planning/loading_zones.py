"""Files of zones and of people, to a study's layers."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import shapely

from otc_dashboard.errors import InputError
from otc_dashboard.geometry import projection
from otc_dashboard.planning.option_sharing import is_column, without
from otc_dashboard.readers import limits
from otc_dashboard.readers.kinds import form_of
from otc_dashboard.readers.options import ReadOptions
from otc_dashboard.readers.zones import read_layer
from otc_dashboard.records import Grid, Layer, distinct

_MARGIN = 0.02  # degrees of people kept around the zones, for zones that are drawn beside them


def read_zones(path: Path, options: ReadOptions, others: Sequence[Path], alone: bool, with_people: bool) -> Layer:
    """``others`` are the tables that a chosen column could be meant for. Of several layers, not all need have it."""
    try:
        return read_layer(path, options, limits.ZONES if alone else limits.POLYGONS, with_people)
    except InputError as error:
        option = error.option or ""
        name = getattr(options, option) if option.endswith("_column") else None
        if not name or (alone and not is_column(name, others, options)):
            raise
    return read_zones(path, options.but(**{option: None}), others, alone, with_people)


def as_sets(layers: Sequence[Layer]) -> tuple[dict[str, Layer], Layer | None]:
    """Sets of zones from the coarsest on and, of several, the finest one that counts people."""
    if len(layers) == 1:
        return {"Zones": layers[0]}, None
    layers = sorted(layers, key=lambda layer: (layer.population is not None, len(layer.names)))
    people = layers[-1] if layers and layers[-1].population is not None else None
    layers = [layer for layer in layers if layer is not people or len(layer.names) <= limits.ZONES]
    for layer in layers:
        limits.check_count(len(layer.names), limits.ZONES, "zones", layer.source, "Merge them.")
    titles = distinct(tuple(Path(layer.source).stem for layer in layers))
    return dict(zip(titles, layers, strict=True)), people


def read_people(
    path: Path, options: ReadOptions, sets: Mapping[str, Layer], grid: Grid | None
) -> tuple[dict[str, Layer], Layer | None]:
    """The sets and the population layer. A table's people become part of the set whose names it has."""
    options, form = options.but(layer=options.population_layer or options.layer), form_of(path)
    if form == "table":
        title, joined = _joined(path, options, sets)
        return {**sets, title: joined}, joined if len(sets) > 1 else None
    if form in ("raster", "grid"):
        from otc_dashboard.readers.population_raster import read_population_raster

        return dict(sets), read_population_raster(path, grid, options, _bounds(list(sets.values()))) if grid else None
    layer = without(options, "name_column", lambda options: read_layer(path, options, name_notes=False))
    if layer.population is None:
        raise InputError(
            f"{path.name} has no column of people. Its columns of numbers are {', '.join(layer.columns) or 'none'}. "
            "Choose one with --population-column.",
            "population_column",
        )
    return dict(sets), layer


def _joined(path: Path, options: ReadOptions, sets: Mapping[str, Layer]) -> tuple[str, Layer]:
    from otc_dashboard.readers.people import join_people

    if not sets:
        raise InputError(f"{path.name} counts people by name, so it needs zones with those names. Add their file.")
    joined, problems = {}, []
    for title, layer in sets.items():
        try:
            joined[title] = join_people(layer, path, options)
        except InputError as problem:
            problems.append(problem)
    if not joined:
        raise problems[0]
    return max(joined.items(), key=lambda pair: (np.asarray(pair[1].population).sum().round(), len(pair[1].names)))


def _bounds(layers: Sequence[Layer]) -> tuple[float, float, float, float] | None:
    if not layers:
        return None
    centre = projection.middle(layers[0].shapes, layers[0].crs)
    boxes = [projection.move(shapely.envelope(x.shapes), x.crs, projection.LON_LAT, centre) for x in layers]
    west, south, east, north = shapely.total_bounds(np.concatenate(boxes)).tolist()
    return west - _MARGIN, max(south - _MARGIN, -90), east + _MARGIN, min(north + _MARGIN, 90)
