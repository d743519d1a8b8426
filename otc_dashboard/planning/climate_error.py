"""The climate error that a scenario asks for."""

from dataclasses import dataclass

import numpy as np

from otc_dashboard.errors import InputError
from otc_dashboard.planning.scenario import Scenario
from otc_dashboard.planning.study import Study
from otc_dashboard.records import AIR, RADIANT, VARIABLES, ClimateError, Floats, fingerprint

SPREADS = ("error_air", "error_humidity", "error_wind", "error_radiant")
"""The setting for each variable's standard deviation."""


def _covariance(spread: list[float], correlation: float) -> Floats:
    matrix = np.eye(len(spread))
    matrix[0, 1] = matrix[1, 0] = correlation
    return matrix * np.outer(spread, spread)


PRESETS = {
    "default": ClimateError(
        np.zeros(4),
        _covariance([0.74, 6.61, 0.5, 4.0], -0.6),
        0.3,
        "assumed, from a weather model's and stations' errors in Singapore",
    ),
    "none": ClimateError(np.zeros(4), np.zeros((4, 4)), 0.3, "none: the grid is taken as true"),
    "as-published": ClimateError(
        np.array([0.6, 6.0, 0, 0]), np.diag([0.5476, 43.6, 0, 0]), 0.0, "as Nevat and Mughal (2022) give it"
    ),
}


def climate_error(study: Study, scenario: Scenario) -> ClimateError:
    """The preset, or the study's measured error, with any figure that the scenario sets in its place."""
    base = study.error if study.error and scenario.climate_error == "default" else PRESETS[scenario.climate_error]
    spreads = [getattr(scenario, name) for name in SPREADS]
    if all(value is None for value in (*spreads, scenario.error_correlation, scenario.shared_fraction)):
        return base
    was = np.sqrt(np.diag(base.covariance))
    correlation = base.covariance / np.maximum(np.outer(was, was), 1e-300)
    np.fill_diagonal(correlation, 1)
    if scenario.error_correlation is not None:
        correlation[0, 1] = correlation[1, 0] = scenario.error_correlation
        if np.linalg.eigvalsh(correlation)[0] < -1e-9:
            raise InputError(
                f"A correlation of {scenario.error_correlation:g} between the errors of temperature and humidity "
                "contradicts the study's other measured correlations. Give a weaker one."
            )
    spread = [old if new is None else new for old, new in zip(was, spreads, strict=True)]
    shared = base.shared_fraction if scenario.shared_fraction is None else scenario.shared_fraction
    return ClimateError(base.bias, correlation * np.outer(spread, spread), shared, "set by the user")


@dataclass(frozen=True, eq=False)
class Offset:
    """What is added to the grid, for some of the variables: ``shift`` is bias plus warming."""

    shift: Floats
    covariance: Floats
    shared_fraction: float

    @property
    def key(self) -> str:
        return fingerprint(self.shift, self.covariance, self.shared_fraction)


def offset(error: ClimateError, warming: float, variables: tuple[str, ...]) -> Offset:
    """Warming raises air and radiant temperature alike."""
    rows = [list(VARIABLES).index(variable) for variable in variables]
    shift = error.bias[rows] + warming * np.isin(variables, (AIR, RADIANT))
    return Offset(shift, error.covariance[np.ix_(rows, rows)], error.shared_fraction)
