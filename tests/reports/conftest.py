from dataclasses import replace

import numpy as np
import pytest

from tests import worlds

NAMES = [
    "=1+1",
    "<b>x</b>",
    "#panic()",
    "$a_b$",
    "강남구",
    "<r>x</r>",
    "http://a.example/b",
    "Пресненский 東城区",
    "Far",
]


@pytest.fixture(scope="session")
def town():
    """Nine zones with awkward names, in a row. The last lies beyond the climate."""
    air = 31 + worlds.steps(*np.sin(np.arange(24) / 4)) + np.linspace(0, 2, 8)
    climate = worlds.climate(air, 65, label="Synthetic climate")
    zones = {name: worlds.box(place, 0, place + 1, 1) for place, name in enumerate(NAMES[:-1])}
    zones[NAMES[-1]] = worlds.box(9, 0, 10, 1)
    return replace(worlds.study(climate, zones, 4000 + 700 * np.arange(9)), credits=("Zones: the town.",))


@pytest.fixture(scope="session")
def odd(town):
    """An odd budget, of which the caps leave some unallocated."""
    return worlds.plan(town, measures="catalogue", budget=7_654_321.07, cap=900_000.01)
