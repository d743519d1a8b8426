"""The words that open a report."""

from typing import Any

from otc_dashboard.planning.notes import window_note
from otc_dashboard.planning.plan import Plan
from otc_dashboard.reports.zone_chapters import priced
from otc_dashboard.views.summary import what_decided
from otc_dashboard.views.terms import Terms
from otc_dashboard.wording import count, listed


def title(plan: Plan) -> str:
    return f"{plan.study.name}: a plan against {Terms(plan).heat}"


def subtitle(plan: Plan) -> str:
    terms = Terms(plan)
    return (
        f"A budget of {terms.money(plan.scenario.budget)} for {count(len(plan.zoning.ids), 'zone')}, "
        f"judged by {terms.index}. {window_note(plan)}"
    )


def _bought(plan: Plan) -> str:
    """The whole city's purchases."""
    totals: dict[str, dict[str, Any]] = {}
    for item in (item for zone in plan.zones for item in zone["measures"] if "units" in item):
        total = totals.setdefault(item["name"], {**item, "amount": 0.0, "units": 0.0})
        total.update(amount=total["amount"] + item["amount"], units=total["units"] + item["units"])
    return f"About {listed(priced(plan, list(totals.values())))}." if totals else ""


def main_points(plan: Plan) -> dict[str, str]:
    """Short paragraphs by their headings; empty where there is nothing to say."""
    return {
        "What decided it": what_decided(plan),
        "What the money buys": _bought(plan),
    }
