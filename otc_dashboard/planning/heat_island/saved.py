"""A trained model as a file of plain arrays, and its predictions for other data."""

import json
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import numpy as np

from otc_dashboard.errors import InputError
from otc_dashboard.planning.heat_island.findings import Learned
from otc_dashboard.planning.heat_island.hours import hours_of
from otc_dashboard.planning.heat_island.learning import table_inputs
from otc_dashboard.planning.heat_island.measuring import find_station
from otc_dashboard.planning.stations import screened
from otc_dashboard.readers import archives, limits, names
from otc_dashboard.readers.options import ReadOptions
from otc_dashboard.readers.stations.reading import read_stations
from otc_dashboard.readers.tables import read_named_numbers
from otc_dashboard.records import AIR, Floats
from otc_dashboard.uhi.inputs import Inputs, delayed
from otc_dashboard.uhi.predictors import Model, from_arrays, to_arrays

FORMAT = 1


@dataclass(frozen=True, eq=False)
class SavedModel:
    """Nine in ten held-out values lay within ``margin`` of their prediction."""

    kind: str
    target: str
    inputs: Sequence[str]
    recipe: Mapping[str, str]
    margin: float
    has_skill: bool
    model: Model

    def __call__(self, given: Inputs) -> Floats:
        known = [column.name for column in given.about]
        if missing := [name for name in self.inputs if name not in known]:
            raise InputError(f"The model needs {names.listed(missing)}. Give data like those it was trained on.")
        return self.model(given.values[:, [known.index(name) for name in self.inputs]])


def write_model(learned: Learned, file: IO[bytes]) -> None:
    contest = learned.contest
    assert learned.model
    margin = next(score.margin for score in contest.scores if score.name == contest.explained)
    about: dict[str, Any] = {
        "kind": learned.kind,
        "target": learned.target,
        "inputs": learned.inputs,
        "recipe": learned.recipe,
    }
    about |= {"margin": margin, "has_skill": contest.has_skill}
    np.savez_compressed(file, format=FORMAT, about=json.dumps(about), allow_pickle=False, **to_arrays(learned.model))


def read_model(path: Path) -> SavedModel:
    limits.check_file(path)
    try:
        with zipfile.ZipFile(path) as archive:
            archives.members(archive, path, limits.GB)
        with np.load(path, allow_pickle=False) as arrays:
            if arrays["format"] != FORMAT:
                raise InputError(f"{path.name} is of format {arrays['format']}, not {FORMAT}. Update OTC Dashboard.")
            saved = SavedModel(**json.loads(arrays["about"].item()), model=from_arrays(arrays))
        saved.model(np.zeros((1, len(saved.inputs))))
    except InputError:
        raise
    except (*archives.DAMAGE, LookupError, ValueError, TypeError, AttributeError):
        raise InputError(f"{path.name} is not a saved model, or is damaged. Make one with --save-model.") from None
    return saved


def predict(saved: SavedModel, paths: Sequence[Path], options: ReadOptions) -> tuple[str, Sequence[str], Floats]:
    """What the rows are, their labels and the predictions: for a table of places, or for a record of stations."""
    if saved.kind == "spatial":
        if len(paths) > 1:
            raise InputError(f"A spatial model takes one table of places, not {len(paths)} files.")
        places, columns, _ = read_named_numbers(paths[0], options)
        return "name", places, saved(table_inputs(columns, saved.recipe["crs"])[0])
    stations, ahead = screened(read_stations(paths, options))[0], int(saved.recipe["ahead"])
    hours = hours_of(stations, find_station(stations, saved.recipe["reference"], "reference"))
    station = find_station(stations, saved.recipe["station"], "station") if ahead else None
    values = saved(hours.inputs(station, ahead, past_only=False, dated=True, others=range(len(stations.names))))
    values += (
        delayed(hours.intensity[:, station], ahead) if ahead else 0 * hours.stations.values[AIR][:, hours.reference]
    )
    known = np.isfinite(values)
    return "local_time", np.datetime_as_string(hours.local[known], "m").tolist(), values[known]
