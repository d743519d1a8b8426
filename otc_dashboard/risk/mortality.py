"""Deaths that rise by a constant factor for each degree above a threshold."""

import numpy as np

from otc_dashboard.records import Floats


def avoided_share(temperature: Floats, change: Floats | float, threshold: float, relative_risk: float) -> Floats:
    """The share of a day's deaths that a ``change`` of its mean temperature avoids: 1 − RR(after) / RR(before).

    For a change of minus infinity this is the share that is due to heat.
    """
    before, after = (np.maximum(value - threshold, 0) for value in (temperature, temperature + change))
    return 1 - relative_risk ** (after - before)
