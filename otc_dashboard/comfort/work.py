"""How much work heat leaves possible."""

import numpy as np

from otc_dashboard.records import Floats

CURVES = ("Hothaps", "ISO", "NIOSH", "Dunne")
_WATTS = {"light": 200, "moderate": 300, "heavy": 400}


def work_capacity(wbgt: Floats, intensity: str) -> Floats:
    """The share of an hour that can be worked at each WBGT, with a row for each of ``CURVES``."""
    from pythermalcomfort import models  # slow to import

    found = (
        models.work_capacity_hothaps(wbgt, intensity),
        models.work_capacity_iso(wbgt, _WATTS[intensity]),
        models.work_capacity_niosh(wbgt, _WATTS[intensity]),
        models.work_capacity_dunne(wbgt, intensity),
    )
    return np.array([curve.capacity for curve in found]) / 100
