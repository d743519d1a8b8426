"""Mean radiant temperature of a person standing in the open, from radiation in W/m² on level ground."""

import numpy as np

from otc_dashboard.comfort.air import KELVIN
from otc_dashboard.records import Floats

STEFAN_BOLTZMANN = 5.670374e-8
SOLAR_CONSTANT = 1361.0
GROUND_ALBEDO = 0.2
_GROUND_EMISSIVITY = 0.95
_ABSORPTION, _EMISSIVITY = 0.7, 0.97  # of a clothed body, for sunlight and for thermal radiation
_LOW_SUN = 0.065  # cosine of the zenith angle under which a beam cannot be told from sky light


def direct_share(sunlight: Floats, cos_zenith: Floats) -> Floats:
    """The part of global radiation that comes straight from the sun (Erbs and others 1982)."""
    k = np.clip(sunlight / (SOLAR_CONSTANT * np.maximum(cos_zenith, _LOW_SUN)), 0, 1)
    between = 0.9511 + k * (-0.1604 + k * (4.388 + k * (-16.638 + k * 12.336)))
    return 1 - np.where(k <= 0.22, 1 - 0.09 * k, np.where(k <= 0.8, between, 0.165))


def clear_sky_longwave(temperature: Floats, vapour: Floats) -> Floats:
    """Thermal radiation of a cloudless sky, from °C and hPa near the ground (Prata 1996)."""
    kelvin = temperature + KELVIN
    water = 46.5 * np.maximum(vapour, 0) / kelvin
    return (1 - (1 + water) * np.exp(-np.sqrt(1.2 + 3 * water))) * STEFAN_BOLTZMANN * kelvin**4


def ground_longwave(temperature: Floats, from_sky: Floats) -> Floats:
    """What ground at a temperature in °C emits and reflects."""
    return _GROUND_EMISSIVITY * STEFAN_BOLTZMANN * (temperature + KELVIN) ** 4 + (1 - _GROUND_EMISSIVITY) * from_sky


def mean_radiant_temperature(
    sunlight: Floats, direct: Floats, reflected: Floats, from_sky: Floats, from_ground: Floats, cos_zenith: Floats
) -> Floats:
    """In °C, after Di Napoli, Hogan and Pappenberger 2020. ``direct`` is the beam's part of ``sunlight``."""
    sunlight = np.maximum(sunlight, 0)
    direct = np.clip(direct, 0, np.minimum(sunlight, SOLAR_CONSTANT * np.maximum(cos_zenith, 0)))
    elevation = np.degrees(np.arcsin(np.clip(cos_zenith, 0, 1)))
    facing_sun = 0.308 * np.cos(np.radians(elevation * (0.998 - elevation**2 / 50_000)))
    beam = direct / np.maximum(cos_zenith, _LOW_SUN)
    shortwave = (sunlight - direct + np.maximum(reflected, 0)) / 2 + facing_sun * beam
    absorbed = (from_sky + from_ground) / 2 + _ABSORPTION / _EMISSIVITY * shortwave
    return np.sqrt(np.sqrt(np.maximum(absorbed, 0) / STEFAN_BOLTZMANN)) - KELVIN
