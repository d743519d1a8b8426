"""What raw WRF output says in its own way: its projection and its times."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from otc_dashboard.errors import InputError
from otc_dashboard.readers.climate.axes import moves
from otc_dashboard.readers.climate.clock import Clock, decoded
from otc_dashboard.readers.climate.sources import Box, Reader, Source, Variable

_SPHERE = "+a=6370000 +b=6370000 +no_defs"


def is_wrf(source: Source) -> bool:
    return "MAP_PROJ" in source.attrs


def _number(source: Source, name: str, default: float = 0.0) -> float:
    value = np.ravel(source.attrs.get(name, default))
    return round(float(value[0]), 5) if value.size and value.dtype.kind in "iuf" else default


@dataclass(frozen=True, eq=False)
class _WithBuckets:
    """WRF empties a sum into a counter each time it reaches ``size``."""

    rest: Reader
    count: Reader
    size: float

    def __call__(self, box: Box) -> NDArray[Any]:
        return self.rest(box) + self.size * self.count(box).astype(float)


def with_whole_sums(source: Source) -> Source:
    size, variables = _number(source, "BUCKET_J"), dict(source.variables)
    for name in ("ACSWDNB", "ACLWDNB"):
        if size > 0 and name in variables and (count := variables.get(f"I_{name}")):
            variables[name] = replace(variables[name], read=_WithBuckets(variables[name].read, count.read, size))
    return replace(source, variables=variables)


def with_projection(source: Source) -> Source:
    """The source with its projection as an attribute. Its cells are placed by their own longitudes and latitudes."""
    if not is_wrf(source):
        return source
    first, meridian = _number(source, "TRUELAT1"), _number(source, "STAND_LON")
    second, pole = _number(source, "TRUELAT2", first), _number(source, "POLE_LAT", 90)
    second = second if abs(second) <= 90 else first
    # WRF gives the true pole's place on its own grid; PROJ takes the same angles.
    rotated = f"+proj=ob_tran +o_proj=longlat +o_lat_p={pole} +o_lon_p={_number(source, 'POLE_LON')} +lon_0={-meridian}"
    projection = {
        1: f"+proj=lcc +lat_1={first} +lat_2={second} +lat_0={first} +lon_0={meridian}",
        2: f"+proj=stere +lat_0={90 if first > 0 else -90} +lat_ts={first} +lon_0={meridian}",
        3: f"+proj=merc +lat_ts={first} +lon_0={_number(source, 'CEN_LON', meridian)}",
        6: rotated if pole != 90 else None,
    }.get(int(_number(source, "MAP_PROJ")))
    if not projection or not {"XLONG", "XLONG_M"} & {name.upper() for name in source.variables}:
        return source
    # Some tools add west_east and south_north as plain counts, which are not metres.
    variables = {name: v for name, v in source.variables.items() if name not in ("west_east", "south_north")}
    return replace(source, attrs={**source.attrs, "crs_wkt": f"{projection} {_SPHERE}"}, variables=variables)


def check_one_fixed_domain(sources: Sequence[Source]) -> None:
    runs = [source for source in sources if is_wrf(source)]
    domains = sorted({int(_number(source, "GRID_ID")) for source in runs})
    if len(domains) > 1:
        listed = ", ".join(f"d{domain:02}" for domain in domains)
        raise InputError(f"The WRF files are of several domains: {listed}. Give the files of one, usually the finest.")
    if len({(_number(source, "I_PARENT_START"), _number(source, "J_PARENT_START")) for source in runs}) > 1:
        raise moves(runs[0].name)


def clock(source: Source) -> Clock | None:
    """From ``Times``, or else from ``XTIME``, the minutes since the simulation began."""
    start = (source.text("SIMULATION_START_DATE") or source.text("START_DATE")).replace("_", " ")
    if (stamps := source.variables.get("Times")) and (text := stamps.values()).dtype.kind in "SUO":
        rows = text.astype("S").reshape(len(text), -1) if text.ndim else text.astype("S").reshape(1, 1)
        written = np.array([b"".join(row).decode("latin-1").replace("_", "T") for row in rows])
        times = decoded(written, stamps, source.name)
    elif minutes := source.variables.get("XTIME"):
        units = minutes.text("units") if " since " in minutes.text("units") else f"minutes since {start}"
        times = decoded(minutes.values().ravel(), replace(minutes, attrs={"units": units}), source.name)
    else:
        return None
    began = decoded(np.array([start]), Variable.holding("START_DATE", (), np.array(start)), source.name)
    return Clock(times, np.stack([began.repeat(len(times)), times], axis=1) if start else None, instants=True)
