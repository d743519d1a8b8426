"""The quadratic that stands in for an index (Nevat and Mughal 2022, section 2)."""

from dataclasses import dataclass

import numpy as np

from otc_dashboard.records import Floats

_ANCHOR_WEIGHT = 0.01


@dataclass(frozen=True, eq=False)
class Surrogate:
    """x'Qx + q'x + c, plus normal noise. Points are columns."""

    Q: Floats
    q: Floats
    c: float
    noise_variance: float

    def __call__(self, x: Floats) -> Floats:
        flat = x.reshape(len(x), -1)
        return (np.einsum("in,in->n", self.Q @ flat, flat) + self.q @ flat + self.c).reshape(x.shape[1:])


@dataclass(frozen=True, eq=False)
class Fit:
    """A surrogate with the exact ``values`` at its ``points``, and what it predicts for each when fitted without it."""

    surrogate: Surrogate
    points: Floats
    values: Floats
    held_out: Floats

    @property
    def rmse(self) -> float:
        return float(np.sqrt(self.surrogate.noise_variance))


def fit(points: Floats, values: Floats, anchors: tuple[Floats, Floats] | None = None) -> Fit:
    """Least squares, with the noise taken from leaving each point out in turn.

    ``anchors`` are further points and values that weigh almost nothing. They settle the slopes that the points
    leave open, as when wind never varies, so that a change of climate can be passed through the surrogate.
    """
    m, n = points.shape
    x, y = (points, values) if anchors is None else (np.hstack([points, anchors[0]]), np.r_[values, anchors[1]])
    weight = np.where(np.arange(len(y)) < n, 1.0, _ANCHOR_WEIGHT)
    centre, spread = points.mean(axis=1), x.std(axis=1)
    spread[spread < 1e-9] = 1
    z = (x - centre[:, None]) / spread[:, None]
    rows, columns = np.triu_indices(m)
    design = np.vstack([np.ones(len(y)), z, z[rows] * z[columns]]).T * weight[:, None]

    basis, singular, directions = np.linalg.svd(design, full_matrices=False)
    kept = singular > 1e-10 * singular[0]
    basis = basis[:, kept]
    coefficients = directions[kept].T @ (basis.T @ (y * weight) / singular[kept])
    leverage = np.square(basis[:n]).sum(axis=1)
    errors = (values - design[:n] @ coefficients) / np.maximum(1 - leverage, 1e-6)

    upper = np.zeros((m, m))
    upper[rows, columns] = coefficients[1 + m :]
    Q = (upper + upper.T) / 2 / np.outer(spread, spread)
    slope = coefficients[1 : 1 + m] / spread
    c = float(coefficients[0] - slope @ centre + centre @ Q @ centre)
    return Fit(Surrogate(Q, slope - 2 * Q @ centre, c, float(np.mean(errors**2))), points, values, values - errors)
