"""What a longer run does in its own process."""

from collections.abc import Sequence
from dataclasses import dataclass

from otc_dashboard.planning.confidence.settings import Sampling
from otc_dashboard.planning.confidence.simulation import simulate
from otc_dashboard.planning.plan import Plan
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


def run(sampling: Sampling, plan: Plan, progress: Progress) -> Result:
    found = simulate(plan, progress, **dict(sampling))
    return Result(found.plan.key, run_blocks(found), plan.study.labels, simulation_json(found))
