"""Inverse-distance interpolation between stations (Shepard 1968), and its error where no station stands."""

import numpy as np

from otc_dashboard.records import Floats

POWER = 2.0
NEAREST = 1.0
"""Metres. Shorter distances count as this, so that a point on a station takes the station's value."""


def inverse_distance_weights(targets: Floats, stations: Floats) -> Floats:
    """Weights (stations, targets), not normalised, for points given as rows of x and y in metres."""
    squared = (stations[:, :1] - targets[:, 0]) ** 2 + (stations[:, 1:] - targets[:, 1]) ** 2
    return (np.maximum(squared, NEAREST**2) / 1e6) ** (-POWER / 2)


def interpolate(values: Floats, weights: Floats) -> Floats:
    """Values (times, stations) to (times, targets), from the stations that report at each time; NaN if none does."""
    known = np.isfinite(values)
    with np.errstate(invalid="ignore"):
        return (np.where(known, values, 0) @ weights) / (known.astype(weights.dtype) @ weights)


def leave_one_out_errors(values: Floats, stations: Floats) -> Floats:
    """Each observation minus its prediction from the other stations at that time."""
    weights = inverse_distance_weights(stations, stations)
    np.fill_diagonal(weights, 0)
    return values - interpolate(values, weights)
