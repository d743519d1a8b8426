"""Putting readings on a common axis of time, and averaging them to hours."""

from dataclasses import replace
from itertools import compress

import numpy as np
import pandas as pd

from otc_dashboard.readers.stations.columns import DIRECTION
from otc_dashboard.records import Bools, Floats, Ints, Stations, Times

HOUR, DAY = 3600, 86_400


def usual_step(seconds: Ints, station: Ints) -> int:
    """The stations' interval in seconds. Where they differ, the longest up to an hour, which all can supply."""
    order = np.lexsort((seconds, station))
    gaps, owner = np.diff(seconds[order]), station[order]
    own = (gaps > 0) & (owner[1:] == owner[:-1])
    if not own.any():
        return HOUR
    by_station = pd.Series(gaps[own]).groupby(owner[1:][own])
    steps, counts = by_station.quantile(0.25, interpolation="lower").to_numpy(), by_station.size().to_numpy()
    steps = steps[counts >= min(20, counts.max())]
    step = steps[steps <= HOUR].max() if (steps <= HOUR).any() else steps.min()
    return int(round(step / 60) * 60 if step > 45 else step)


def axis(seconds: Ints, step: int) -> tuple[Times, Ints]:
    """Evenly spaced times, unless they would be mostly empty, and each reading's place among them."""
    unit = min(step, HOUR)
    if 60 < step < DAY - HOUR and np.ptp(seconds % unit):
        seconds = (seconds + 30) // 60 * 60  # a logger that is a second early still means the next step
    if step < DAY - HOUR and np.ptp(seconds % unit):
        seconds = (seconds + (HOUR // 2 if unit == HOUR else 0)) // unit * unit
    times = np.unique(seconds)
    if step < DAY - HOUR and np.ptp(times) // step < 3 * len(times) and not np.ptp(times % step):
        times = np.arange(times[0], times[-1] + 1, step)
    return times.astype("M8[s]"), np.searchsorted(times, seconds)


def averaged(variable: str, values: Floats, slots: Ints, size: int) -> Floats:
    """The mean of the values in each slot, NaN where there are none. Directions are averaged round the compass."""
    known = np.isfinite(values)
    values, slots = values[known], slots[known]
    count = np.bincount(slots, minlength=size)
    if variable == DIRECTION and count.max(initial=0) > 1:
        east, north = (np.bincount(slots, part(np.radians(values)), size) for part in (np.sin, np.cos))
        return np.where(count > 0, np.degrees(np.arctan2(east, north)).round(6) % 360, np.nan)
    return np.where(count > 0, np.bincount(slots, values, size) / np.maximum(count, 1), np.nan)


def part_of(stations: Stations, steps: Bools, kept: Bools) -> Stations:
    return replace(
        stations,
        names=tuple(compress(stations.names, kept)),
        longitude=stations.longitude[kept],
        latitude=stations.latitude[kept],
        times=stations.times[steps],
        values={variable: series[np.ix_(steps, kept)] for variable, series in stations.values.items()},
    )


def local_times(stations: Stations) -> Times:
    local = pd.DatetimeIndex(stations.times, tz="UTC").tz_convert(stations.timezone).tz_localize(None)
    return local.to_numpy("M8[s]")


def hourly(stations: Stations) -> Stations:
    """Means over each local hour, stamped with its start. Hourly and coarser records are returned as they are."""
    if stations.step_hours >= 1:
        return stations
    local, count = local_times(stations), len(stations.names)
    times, rows = np.unique(stations.times - (local - local.astype("M8[h]")), return_inverse=True)
    slots = (rows[:, None] * count + np.arange(count)).ravel()
    values = {
        variable: averaged(variable, series.ravel(), slots, len(times) * count).reshape(-1, count)
        for variable, series in stations.values.items()
    }
    note = f"Readings every {stations.step_hours * 60:g} min were averaged to hours."
    return replace(stations, times=times, values=values, step_hours=1.0, notes=(*stations.notes, note))
