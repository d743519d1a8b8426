"""What a longer run does in its own process."""

from collections.abc import Sequence
from dataclasses import dataclass

from otc_dashboard.planning.confidence.settings import Sampling
from otc_dashboard.planning.confidence.simulation import simulate
from otc_dashboard.planning.plan import make_plan
from otc_dashboard.planning.scenario import Scenario
from otc_dashboard.planning.study import Study
from otc_dashboard.records import Progress
from otc_dashboard.reports.simulation import simulation_json
from otc_dashboard.views.blocks import Block
from otc_dashboard.views.confidence_run import run_blocks


@dataclass(frozen=True)
class Result:
    plan_key: str
    blocks: Sequence[Block]
    caveats: Sequence[str]
    record: bytes


def run(study: Study, scenario: Scenario, sampling: Sampling, progress: Progress) -> Result:
    found = simulate(make_plan(study, scenario), progress, **dict(sampling))
    return Result(found.plan.key, run_blocks(found), study.labels, simulation_json(found))
