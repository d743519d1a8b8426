"""The report's chapters on single zones, which the dashboard shows one click at a time."""

from dataclasses import replace

import numpy as np

from otc_dashboard.planning.plan import Plan
from otc_dashboard.planning.reasons import standing
from otc_dashboard.views.blocks import Block, Column, Section, Table, Text
from otc_dashboard.views.summary import what_decided
from otc_dashboard.views.terms import Terms
from otc_dashboard.views.why import standing_chart, why
from otc_dashboard.views.zones import leading, purchases_in_words, ranked, zone_columns, zone_map
from otc_dashboard.wording import count

UNALLOCATED, BUDGET = "Unallocated", "Budget"

_MONEY = ("name", "amount", "weight", "population", "cooling")
_MOST_ROWS = 400
_LEADING, _NEAREST = 5, 3


def closing_rows(plan: Plan) -> list[dict[str, object]]:
    """What follows the zones in a table of money, so that it adds up."""
    budget = plan.scenario.budget
    return [
        {"name": UNALLOCATED, "amount": plan.unallocated, "weight": plan.unallocated / budget},
        {"name": BUDGET, "amount": budget, "weight": 1.0},
    ]


def _money_table(plan: Plan) -> Table:
    columns = [column for column in zone_columns(plan) if column.key in _MONEY]
    funded = [zone for zone in ranked(plan) if zone["amount"]]
    rows = [{**zone, "buys": "; ".join(purchases_in_words(zone))} for zone in funded[:_MOST_ROWS]]
    if rest := funded[_MOST_ROWS:]:
        sums = {key: sum(zone[key] for zone in rest) for key in ("amount", "weight")}
        rows.append({"name": count(len(rest), "other zone"), **sums})
    if any(row.get("buys") for row in rows):
        columns.append(Column("buys", "What it buys"))
    return Table("The funded zones", columns, [*rows, *closing_rows(plan)])


def _purchases_table(plan: Plan) -> Table:
    amount = next(column for column in zone_columns(plan) if column.key == "amount")
    bought = [(str(place), name) for place, name in enumerate(plan.offer.names) if plan.purchases[:, place].any()]
    if plan.purchases[:, -1].any():
        bought.append((str(len(plan.offer.names)), "Beyond capacity"))
    rows = [
        {"name": plan.zoning.names[zone], **{key: float(plan.purchases[zone, int(key)]) or None for key, _ in bought}}
        for zone in leading(plan, _MOST_ROWS)
    ]
    columns = [replace(amount, key=key, label=name, help="") for key, name in bought]
    return Table("Money by zone and measure", [Column("name", "Zone"), *columns], rows)


def _risk_table(plan: Plan) -> Table:
    rows, columns = ranked(plan), [c for c in zone_columns(plan) if c.key not in ("amount", "weight", "cooling")]
    cut = (
        f"The first {_MOST_ROWS} of {len(rows):,} zones; the workbook has them all. " if len(rows) > _MOST_ROWS else ""
    )
    return Table("Risk (STAR) by zone", columns, rows[:_MOST_ROWS], f"{cut}In order of money, and then of stress.")


def zone_sections(plan: Plan) -> list[Section]:
    money: list[Block] = [_money_table(plan)]
    if len((purchases := _purchases_table(plan)).columns) > 2:
        money.append(purchases)
    sections = [Section("Where the money goes", money)]
    if plan.zoning.ids:
        risk = filter(None, (zone_map(plan, "mean"), _risk_table(plan)))
        sections.append(Section(f"Where the {Terms(plan).heat} is", list(risk)))
    return sections


def _nearest_unfunded(plan: Plan) -> list[int]:
    """The zones that a larger budget would fund first."""
    order = np.argsort(-plan.market.entry_prices, kind="stable")
    return order[(plan.known & (plan.amounts == 0))[order]][:_NEAREST].tolist()


def reason_sections(plan: Plan) -> list[Section]:
    found, funded, unfunded = standing(plan), leading(plan, _LEADING), _nearest_unfunded(plan)
    if not funded and not unfunded:
        return []
    charted = plan.scenario.objective == "default"

    def section(question: str, zone: int) -> Section:
        chart = replace(standing_chart(plan, zone, found), title="", caption="")
        blocks: list[Block] = [Text(" ".join(why(plan, zone, found))), *([chart] if charted else [])]
        return Section(f"{question} {plan.zoning.names[zone]}?", blocks)

    opening = [Text(what_decided(plan), "lead")]
    if charted:
        opening.append(Text(standing_chart(plan, [*funded, *unfunded][0], found).caption, "note"))
    return [
        Section("", opening),
        *(section("Why", zone) for zone in funded),
        *(section("Why not", zone) for zone in unfunded),
    ]
