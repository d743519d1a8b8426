"""Preparing the slow stages before anyone asks for them."""

import threading
from contextlib import suppress

from otc_dashboard.comfort.indices import INDICES
from otc_dashboard.errors import InputError
from otc_dashboard.planning.cache import local_stage
from otc_dashboard.planning.passes import is_resident
from otc_dashboard.planning.plan import make_plan
from otc_dashboard.planning.scenario import Scenario
from otc_dashboard.planning.study import Study

_FIRST_SCREEN = 1.5  # seconds in which the first plan has the processor to itself


@local_stage
def prepare_once(study: Study, scenario: Scenario) -> bool:
    """Start to ``prepare`` in the background, unless that was done already."""
    timer = threading.Timer(_FIRST_SCREEN, prepare, (study, scenario))
    timer.daemon = True
    timer.start()
    return True


def prepare(study: Study, scenario: Scenario) -> None:
    """Plan with each other index and set of zones, the slowest last. A large cube is left until it is asked for."""
    if study.climate is None or not is_resident(study):
        return
    quick_first = sorted(INDICES.values(), key=lambda index: index.slow)
    changes: list[dict[str, object]] = [{"zone_set": name, "deselected": ()} for name in study.zone_sets]
    changes += [{"index": index.name, "threshold": None} for index in quick_first]
    for change in changes:
        with suppress(InputError):
            make_plan(study, scenario.but(**change))
