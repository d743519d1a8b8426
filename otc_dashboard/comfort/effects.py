"""What a change of climate does to an index."""

import numpy as np

from otc_dashboard.comfort.air import saturation_pressure
from otc_dashboard.comfort.surrogate import Surrogate
from otc_dashboard.records import AIR, HUMIDITY, RADIANT, Floats


def index_change(
    surrogate: Surrogate, variables: tuple[str, ...], climate: Floats, air: Floats, radiant: Floats
) -> Floats:
    """The change of the index where air and radiant temperature change by so many °C at constant vapour pressure.

    ``climate`` has one row a variable; its other axes broadcast against ``air`` and ``radiant``.
    """
    rows = dict(zip(variables, climate, strict=True))
    changes = {AIR: air, RADIANT: radiant}
    if HUMIDITY in rows and AIR in rows:
        ratio = saturation_pressure(rows[AIR]) / saturation_pressure(rows[AIR] + air)
        changes[HUMIDITY] = rows[HUMIDITY] * (ratio - 1)
    shape = np.broadcast_shapes(climate.shape[1:], air.shape, radiant.shape)
    before = np.stack([np.broadcast_to(row, shape) for row in climate])
    after = np.stack([row + changes.get(name, 0.0) for name, row in zip(variables, before, strict=True)])
    return surrogate(after) - surrogate(before)
