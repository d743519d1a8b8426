"""Moist air and wind near the ground. Temperatures in °C, pressures in hPa, humidity in %."""

import numpy as np

from otc_dashboard.records import Floats

KELVIN = 273.15
_MAGNUS = 6.11, 7.5 * float(np.log(10)), 237.3  # Tetens, over water: as thermofeel turns dew point back into humidity
ROUGHNESS = 0.01  # m: short grass, as UTCI assumes (Bröde and others 2012)


def saturation_pressure(temperature: Floats) -> Floats:
    scale, a, b = _MAGNUS
    return scale * np.exp(a * temperature / (b + temperature))


def vapour_pressure(temperature: Floats, humidity: Floats) -> Floats:
    return saturation_pressure(temperature) * humidity / 100


def relative_humidity(temperature: Floats, vapour: Floats) -> Floats:
    return 100 * vapour / saturation_pressure(temperature)


def dew_point(temperature: Floats, humidity: Floats) -> Floats:
    scale, a, b = _MAGNUS
    log = np.log(np.maximum(vapour_pressure(temperature, humidity), 1e-6) / scale)
    return b * log / (a - log)


def wind_at(speed: Floats, measured_at: float, wanted_at: float) -> Floats:
    """Move wind between heights in metres, along a logarithmic profile."""
    return speed * float(np.log(wanted_at / ROUGHNESS) / np.log(measured_at / ROUGHNESS))
