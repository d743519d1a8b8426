"""Finding temperature readings that cannot be real. Arrays are (times, stations), in °C, with NaN where missing."""

import numpy as np

from otc_dashboard.records import Bools, Floats
from otc_dashboard.uhi.intensity import network_median

POSSIBLE = -90.0, 60.0  # just beyond the world's records
SPIKE = 15.0  # °C away from the readings on both sides
FROZEN_READINGS, FROZEN_HOURS = 4, 6.0
SUSPECT_HOURS, OTHERS_MOVED = 3.0, 1.5


def impossible(temperature: Floats, step_hours: float) -> Bools:
    """Beyond any record, or a lone spike in a series of hours or less."""
    beyond = (temperature < POSSIBLE[0]) | (temperature > POSSIBLE[1])
    if step_hours <= 1:
        change = np.diff(np.where(beyond, np.nan, temperature), axis=0)
        rise, fall = change[:-1], -change[1:]
        beyond[1:-1] |= (np.minimum(rise, fall) > SPIKE) | (np.maximum(rise, fall) < -SPIKE)
    return beyond


def frozen(temperature: Floats, step_hours: float) -> Bools:
    """One value for six hours, or for three while the network as a whole moved. Gaps do not end a run."""
    found = np.zeros(temperature.shape, bool)
    network = network_median(temperature)
    for station, series in enumerate(temperature.T):
        steps = np.flatnonzero(np.isfinite(series))
        if not len(steps):
            continue
        starts = np.flatnonzero(np.diff(series[steps], prepend=np.inf))
        lengths = np.diff(starts, append=len(steps))
        moved = np.maximum.reduceat(network[steps], starts) - np.minimum.reduceat(network[steps], starts)
        needed = np.where(moved >= OTHERS_MOVED, SUSPECT_HOURS, FROZEN_HOURS)
        stuck = (lengths >= FROZEN_READINGS) & (lengths * step_hours >= needed - 1e-9)
        found[steps, station] = np.repeat(stuck, lengths)
    return found
