"""GRIB 1 and 2. The messages are listed in memory, so no index file is written beside the input."""

import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import eccodes
import numpy as np
from numpy.typing import NDArray

from otc_dashboard.errors import InputError
from otc_dashboard.geometry.projection import LON_LAT, transformer
from otc_dashboard.readers import limits
from otc_dashboard.readers.climate.sources import MAX_CELLS, Box, File, Source, Variable, damaged
from otc_dashboard.readers.crs import parsed

_LOCK = threading.RLock()
_MISSING = 3e38
_MONTHLY_STREAMS = "moda", "edmo"


@dataclass(frozen=True)
class _Message:
    """``seconds`` turns a mean flux into a sum, and is 1 for anything else."""

    offset: int
    length: int
    start: datetime
    end: datetime
    seconds: float


@contextmanager
def _decoding(file: File) -> Iterator[Any]:
    try:
        with _LOCK, file.unchanged().open("rb") as content:
            yield content
    except InputError:
        raise
    except (eccodes.CodesInternalError, ValueError, OverflowError):
        raise damaged(file.path.name, "GRIB") from None


@contextmanager
def _released(handle: Any) -> Iterator[Any]:
    try:
        yield handle
    finally:
        eccodes.codes_release(handle)


def _get(handle: Any, key: str, default: Any = "") -> Any:
    return eccodes.codes_get(handle, key, type(default)) if eccodes.codes_is_defined(handle, key) else default


def open_grib(path: Path) -> list[Source]:
    """A source for each variable, since each has its own times."""
    file, members = File.at(path), set()
    series: dict[tuple[str, str, str], list[_Message]] = defaultdict(list)
    described, grids = {}, {}
    with _decoding(file) as content:
        while (handle := eccodes.codes_grib_new_from_file(content)) is not None:
            with _released(handle):
                key = _name(handle), _get(handle, "stepType"), _get(handle, "md5GridSection")
                if key not in described:
                    described[key] = _attributes(handle)
                if key[2] not in grids:
                    grids[key[2]] = _grid(handle, path.name)
                series[key].append(_message(handle, described[key]))
                members.add(_get(handle, "number", 0))
    if len(members) > 1:
        raise InputError(f"{path.name} holds {len(members)} members of an ensemble. Cut it to one member.")
    # Where a variable comes both as an instant and as a mean, the instant is read.
    wanted = [key for key in series if key[1] == "instant" or (key[0], "instant", key[2]) not in series]
    return [_source(file, key[0], series[key], described[key], *grids[key[2]]) for key in wanted]


def _name(handle: Any) -> str:
    name, kind, level = _get(handle, "cfVarName"), _get(handle, "typeOfLevel"), _get(handle, "level", 0)
    if kind == "surface" or (kind == "heightAboveGround" and level == 0):
        return "skt" if name == "t" else name
    if kind == "heightAboveGround":
        return name if any(map(str.isdigit, name)) else f"{name}_{level}m"
    return f"{name}_{kind}"


def _attributes(handle: Any) -> dict[str, Any]:
    kind, stream = _get(handle, "stepType"), _get(handle, "stream")
    attrs = {"units": _get(handle, "units"), "GRIB_stepType": "avgua" if stream in _MONTHLY_STREAMS else kind}
    for letter in "ij":
        attrs[f"GRIB_{letter}DirectionIncrementInDegrees"] = abs(
            _get(handle, f"{letter}DirectionIncrementInDegrees", 0.0)
        )
    if _get(handle, "typeOfLevel") == "heightAboveGround" and 0 < _get(handle, "level", 0) <= 10 and kind == "instant":
        attrs["standard_name"] = _get(handle, "cfName")
    if kind == "avg" and attrs["units"] == "W m**-2":  # such means often run from the forecast's start
        attrs |= {"units": "J m**-2", "from_mean": True}
    summed = attrs["units"] == "J m**-2"
    attrs["cell_methods"] = "time: point" if kind == "instant" or summed else "time: mean"
    # Edition 1 does not say truly when ECMWF's sums begin.
    attrs["spanned"] = kind in ("accum", "avg") and (
        _get(handle, "edition", 0) == 2 or _get(handle, "centre") != "ecmf"
    )
    return attrs


def _message(handle: Any, attrs: dict[str, Any]) -> _Message:
    def moment(which: str) -> datetime:
        date, time = (eccodes.codes_get_long(handle, f"{which}{part}") for part in ("Date", "Time"))
        return datetime(date // 10_000, date // 100 % 100, date % 100) + timedelta(
            hours=time // 100, minutes=time % 100
        )

    start = end = moment("validity")
    if attrs["spanned"] and (last := _get(handle, "endStep", 0)):
        start = end - (end - moment("data")) * (last - _get(handle, "startStep", 0)) / last
    seconds = (end - start).total_seconds() if "from_mean" in attrs else 1.0
    return _Message(_get(handle, "offset", 0), _get(handle, "totalLength", 0), start, end, seconds)


def _laid_out(handle: Any, values: NDArray[Any]) -> NDArray[Any]:
    columns, rows = _get(handle, "Ni", 0), _get(handle, "Nj", 0)
    return (
        values.reshape(columns, rows).T if _get(handle, "jPointsAreConsecutive", 0) else values.reshape(rows, columns)
    )


def _grid(handle: Any, name: str) -> tuple[dict[str, Variable], dict[str, str]]:
    kind, points = _get(handle, "gridType"), _get(handle, "numberOfDataPoints", 0)
    limits.check_count(points, MAX_CELLS, "cells", name, "Cut it to your city.")
    if not points or _get(handle, "Ni", 0) * _get(handle, "Nj", 0) != points:
        raise InputError(
            f"{name} is on a {kind} grid, which has no rows and columns. Download it on a regular "
            "latitude-longitude grid, or regrid it."
        )
    if kind in ("lambert", "polar_stereographic"):
        return _projected(handle)
    lon, lat = (_laid_out(handle, eccodes.codes_get_array(handle, key)) for key in ("longitudes", "latitudes"))
    if kind in ("regular_ll", "regular_gg"):
        return {"lon": Variable.holding("lon", ("x",), lon[0]), "lat": Variable.holding("lat", ("y",), lat[:, 0])}, {}
    variables = {"lon": Variable.holding("lon", ("y", "x"), lon), "lat": Variable.holding("lat", ("y", "x"), lat)}
    if kind == "rotated_ll":
        south, east = (_get(handle, f"{axis}OfSouthernPoleInDegrees", 0.0) for axis in ("latitude", "longitude"))
        return variables, {"crs": f"+proj=ob_tran +o_proj=longlat +o_lat_p={-south} +lon_0={east} +R=6371229"}
    try:
        return variables, {"crs": eccodes.codes_get(handle, "projString")}
    except eccodes.CodesInternalError:
        return variables, {}


def _projected(handle: Any) -> tuple[dict[str, Variable], dict[str, str]]:
    """Counted from the first point, since ecCodes takes these grids to run north and east whatever they say."""
    crs = eccodes.codes_get(handle, "projString")
    first = (_get(handle, f"{axis}OfFirstGridPointInDegrees", 0.0) for axis in ("longitude", "latitude"))
    parsed(crs)
    x, y = transformer(LON_LAT, crs).transform(*first)
    across = _get(handle, "DxInMetres", 0.0) * (-1 if _get(handle, "iScansNegatively", 0) else 1)
    down = _get(handle, "DyInMetres", 0.0) * (1 if _get(handle, "jScansPositively", 0) else -1)
    centres = {"x": x + across * np.arange(_get(handle, "Ni", 0)), "y": y + down * np.arange(_get(handle, "Nj", 0))}
    return {name: Variable.holding(name, (name,), values) for name, values in centres.items()}, {"crs": crs}


def _source(
    file: File,
    name: str,
    messages: list[_Message],
    attrs: dict[str, Any],
    grid: dict[str, Variable],
    crs: dict[str, str],
) -> Source:
    spans = np.array([(message.start, message.end) for message in messages], "M8[s]")
    variables = grid | {"time": Variable.holding("time", ("time",), spans[:, 1], bounds="spans")}
    if attrs["spanned"]:
        variables["spans"] = Variable.holding("spans", ("time", "side"), spans)
    sizes = {dim: size for axis in grid.values() for dim, size in zip(axis.dims, axis.shape, strict=True)}
    shape = len(messages), sizes["y"], sizes["x"]
    variables[name] = Variable(name, ("time", "y", "x"), shape, attrs, _Messages(file, tuple(messages)))
    return Source(file.path.name, crs, variables, f"{file.digest} {messages[0].offset}")


@dataclass(frozen=True, eq=False)
class _Messages:
    file: File
    messages: tuple[_Message, ...]

    def __call__(self, box: Box) -> NDArray[Any]:
        steps = []
        with _decoding(self.file) as content:
            for message in self.messages[box[0]]:
                content.seek(message.offset)
                with _released(eccodes.codes_new_from_message(content.read(message.length))) as handle:
                    eccodes.codes_set(handle, "missingValue", _MISSING)
                    values = _laid_out(handle, eccodes.codes_get_values(handle))
                    if _get(handle, "alternativeRowScanning", 0):
                        values[1::2] = values[1::2, ::-1]
                window = values[box[1:]]
                steps.append(np.where(window == _MISSING, np.nan, window * message.seconds).astype(np.float32))
        return np.stack(steps)
