"""Two plans of one study, side by side."""

from typing import Any

import numpy as np

from otc_dashboard.planning.plan import Plan
from otc_dashboard.planning.reasons import moved
from otc_dashboard.planning.scenario import Scenario
from otc_dashboard.planning.scoring import score
from otc_dashboard.planning.site import tiles_of
from otc_dashboard.records import Floats, Shapes
from otc_dashboard.views.assumptions import shown
from otc_dashboard.views.blocks import Block, Column, Map, Section, Table, Text, numbers
from otc_dashboard.views.colours import diverging
from otc_dashboard.views.terms import Terms
from otc_dashboard.views.zones import zone_map
from otc_dashboard.wording import compact, degrees, fixed, percent


def _figures(plan: Plan) -> dict[str, str]:
    terms, found = Terms(plan), score(plan)
    return {
        "Allocated": terms.money(float(plan.amounts.sum())),
        "Zones funded": f"{found.zones_funded:,} of {len(plan.known):,}",
        f"For the average {terms.resident}": f"{degrees(found.cooling)} of {terms.index}",
        "In the funded places": degrees(found.cooling_where_funded),
        terms.reached: terms.people(found.reached),
        "Benefit score": fixed(found.objective, 4),
    }


def _by_place(plans: tuple[Plan, Plan]) -> tuple[list[str], Shapes | None, Floats]:
    """Names, shapes and each plan's money: by zone, or by the population's polygons where the sets differ."""
    study = plans[0].study
    if plans[0].scenario.zone_set != plans[1].scenario.zone_set and study.people and (tiles := tiles_of(study)):
        spent = [
            np.bincount(p.zoning.pieces.tile + 1, p.split.spend.sum(axis=1), len(tiles.shapes) + 1)[1:] for p in plans
        ]
        return [study.people.names[row] for row in tiles.mix.argmax(axis=1)], tiles.shapes, np.array(spent)
    places: dict[str, Any] = {}
    for plan in plans:
        shapes = plan.zoning.footprint.shapes if plan.zoning.footprint else plan.zoning.ids
        places.update(zip(plan.zoning.ids, zip(plan.zoning.names, shapes, strict=True), strict=True))
    amounts = [dict(zip(plan.zoning.ids, plan.amounts, strict=True)) for plan in plans]
    return (
        [name for name, _ in places.values()],
        np.array([shape for _, shape in places.values()], dtype=object) if study.climate and places else None,
        np.array([[own.get(zone, 0.0) for zone in places] for own in amounts]),
    )


def comparison(first: Plan, second: Plan, names: tuple[str, str]) -> Section:
    terms, plans = Terms(second), (first, second)
    places, shapes, (before, after) = _by_place(plans)
    change = (after - before).round(2)
    order = [int(place) for place in np.argsort(-np.abs(change), kind="stable") if abs(change[place]) >= 1]
    lead = f"“{names[1]}” and “{names[0]}” give every zone the same money."
    if order:
        shift = moved(before / max(before.sum(), 1e-300), after / max(after.sum(), 1e-300), 1)
        lead = (
            f"“{names[1]}” puts {percent(shift)} of its money in other places than “{names[0]}”. {places[order[0]]} "
            f"changes most: it {'gains' if change[order[0]] > 0 else 'loses'} {terms.money(abs(change[order[0]]))}."
        )
    sides = [Column("what", ""), Column("first", names[0]), Column("second", names[1])]
    figures = [
        {"what": what, "first": text, "second": _figures(second)[what]} for what, text in _figures(first).items()
    ]
    settings = [
        {
            "what": field.title,
            **{
                side: shown(field, getattr(p.scenario, name), p.currency)
                for side, p in zip(("first", "second"), plans, strict=True)
            },
        }
        for name, field in Scenario.model_fields.items()
        if getattr(first.scenario, name) != getattr(second.scenario, name)
    ]
    blocks: list[Block] = [
        Text(lead, "lead"),
        Table("Results", sides, figures),
        Table("Settings that differ", sides, settings),
    ]
    if shapes is not None:
        scale = diverging(f"Change of money ({second.currency})", change, compact)
        blocks.append(Map(f"“{names[1]}” less “{names[0]}”", shapes, places, numbers(change), scale))
    money = [
        Column(key, label, second.currency, 0)
        for key, label in zip(("first", "second", "change"), (*names, "Change"), strict=True)
    ]
    rows = [
        {"name": places[k], "first": float(before[k]), "second": float(after[k]), "change": float(change[k])}
        for k in order
    ]
    blocks.append(Table("Where the money differs", [Column("name", "Zone"), *money], rows))
    blocks += [
        Map(name, m.shapes, m.names, m.values, m.scale)
        for name, p in zip(names, plans, strict=True)
        if (m := zone_map(p))
    ]
    return Section("Side by side", blocks)
