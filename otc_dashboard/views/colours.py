"""Colours that are safe for colour blindness, and scales with round class edges."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from otc_dashboard.views.blocks import Scale

INK, MUTED, ACCENT, WARM, NO_DATA = "#1c2b33", "#66757f", "#0b6e7f", "#c4501b", "#b4b9bd"
PALETTE = (ACCENT, "#e69f00", "#7b5ea7", "#56b4e9", WARM, "#009e73", "#cc79a7", MUTED)
MEASURES = ("#4c9f4a", "#e69f00", ACCENT, "#56b4e9", "#7b5ea7", WARM, "#cc79a7", MUTED)
MONEY = ("#c9e8e2", "#8fcdc8", "#52a9b0", "#1f7f92", "#0b526b", "#08324a")
HEAT = ("#fdf0c2", "#fbcf7d", "#f5a04e", "#e26a32", "#b83c2a", "#7a1c26")
PEOPLE = ("#ece7f4", "#cfc4e4", "#ad9cd0", "#8870b8", "#644a9a", "#412a70")
DIVERGING = ("#a8500b", "#e3a04f", "#f7dcb4", "#f4f4f1", "#bfe0df", "#5aaab2", "#0b5d70")
_NO_DATA_LABEL = "no data"


def round_step(span: float, most: int) -> float:
    """The smallest of 1, 2 or 5 times a power of ten that covers ``span`` in ``most`` steps."""
    rough = span / most
    power = 10.0 ** math.floor(math.log10(rough))
    return next(factor * power for factor in (1, 2, 5, 10) if factor * power >= rough * (1 - 1e-9))


def _plain(value: float) -> str:
    return f"{value:,.10g}".replace("-", "−")


def sequential(
    title: str, values: ArrayLike, ramp: Sequence[str] = HEAT, show: Callable[[float], str] = _plain
) -> Scale:
    """Classes of equal, round width over the finite values."""
    finite = np.asarray(values, dtype=float)
    finite = finite[np.isfinite(finite)]
    if not finite.size:
        return Scale(title, [], [NO_DATA], [_NO_DATA_LABEL])
    low, high = float(finite.min()), float(finite.max())
    if high - low <= 1e-4 * max(abs(high), 1e-6):
        return Scale(title, [], [ramp[len(ramp) // 2]], [show(float(f"{high:.3g}"))])
    step = round_step(high - low, len(ramp))
    first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
    bounds = [round(k * step, 10) for k in range(first, last + 1)]
    if len(bounds) > len(ramp) + 1:
        del bounds[-2]
    picks = np.linspace(0, len(ramp) - 1, len(bounds) - 1).round().astype(int)
    return Scale(
        title, bounds[1:-1], [ramp[k] for k in picks], [f"{show(a)} to {show(b)}" for a, b in pairwise(bounds)]
    )


def diverging(title: str, values: ArrayLike, show: Callable[[float], str] = _plain) -> Scale:
    """Classes on both sides of a narrow one around zero."""
    reach = float(np.nanmax(np.abs(np.asarray(values, dtype=float)), initial=0))
    if reach == 0:
        return Scale(title, [], [DIVERGING[3]], ["no change"])
    step = round_step(reach, 4)
    edges = [round(k * step, 10) for k in (-2, -1, -0.1, 0.1, 1, 2)]
    middle = [f"{show(a)} to {show(b)}" for a, b in pairwise(edges)]
    return Scale(title, edges, DIVERGING, [f"below {show(edges[0])}", *middle, f"above {show(edges[-1])}"])


def paint(scale: Scale, values: ArrayLike) -> list[str]:
    """The colour of each value; grey where there is none."""
    numbers = np.asarray(values, dtype=float)
    classes = np.where(np.isfinite(numbers), np.searchsorted(scale.edges, numbers, side="right"), -1)
    return np.array([*scale.colours, NO_DATA])[classes].tolist()


def legend_entries(scale: Scale, some_missing: bool) -> list[tuple[str, str]]:
    """Each colour and its label."""
    entries = list(zip(scale.colours, scale.labels, strict=True))
    return [*entries, (NO_DATA, _NO_DATA_LABEL)] if some_missing and NO_DATA not in scale.colours else entries
