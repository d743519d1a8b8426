"""How sure the plan is: which zones stay funded, the range of its cooling, and which doubt matters."""

from dataclasses import replace

import numpy as np

from otc_dashboard.planning.confidence.doubts import CORRELATION_KM, GENERIC_SPANS
from otc_dashboard.planning.confidence.funding import RARE, SURE, ZoneOutlook, quick_zones
from otc_dashboard.planning.confidence.ranges import Outlook, quick_cooling, quick_outlook
from otc_dashboard.planning.confidence.ranking import CLIMATE, SURROGATE, Source, ranked_sources
from otc_dashboard.planning.plan import Plan
from otc_dashboard.planning.scoring import score
from otc_dashboard.records import Bools, Floats
from otc_dashboard.views.blocks import (
    Block,
    Chart,
    Column,
    Figure,
    Figures,
    Map,
    Mark,
    Scale,
    Section,
    Series,
    Table,
    Text,
    numbers,
)
from otc_dashboard.views.colours import ACCENT, MUTED, PALETTE
from otc_dashboard.views.summary import chance, degree_range
from otc_dashboard.views.terms import Terms, capital, in_sentence
from otc_dashboard.views.zones import UNFUNDED, leading, map_of_zones
from otc_dashboard.wording import count, degrees, listed, percent

_BARS, _REPORTED_ROWS, _VISIBLE = 12, 15, 0.001
_FUNDING = Scale(
    "Funded in",
    [RARE + 1e-9, 0.5, SURE],
    [UNFUNDED, "#f7dcb4", "#e3a04f", ACCENT],
    [f"{percent(RARE)} of draws or fewer", "under half", "half or more", f"{percent(SURE)} or more"],
)
_OTHER_AIM = (
    "The plan does not aim at the most benefit alone: it also follows your objective, risk aversion and rules, "
    "so a plain split can match or beat it."
)
_NOTHING = "Nothing is allocated, so there is no cooling to doubt."


def _named(plan: Plan, which: Bools, order: Floats) -> str:
    zones = np.flatnonzero(which)
    return listed([plan.zoning.names[zone] for zone in zones[np.argsort(-order[zones], kind="stable")]], 3)


def funding_verdict(plan: Plan, zones: ZoneOutlook) -> str:
    """Which zones are funded whatever is assumed, and which are close calls."""
    sure, close, spent = int(zones.sure.sum()), int(zones.close.sum()), plan.amounts.sum()
    first = "No zone is sure of its money"
    if sure:
        share = (
            f", and {'holds' if sure == 1 else 'hold'} {percent(plan.amounts[zones.sure].sum() / spent)} of the money"
        )
        first = (
            f"{count(sure, 'zone is', 'zones are')} funded almost whatever we assume "
            f"({_named(plan, zones.sure, plan.amounts)}){share if spent else ''}"
        )
    if not close:
        return f"{first}. There is no close call."
    nearest = _named(plan, zones.close, -np.abs(zones.funded - 0.5))
    return f"{first}. {count(close, 'zone is a close call', 'zones are close calls')} ({nearest})."


def outlook_figures(plan: Plan, outlook: Outlook) -> Figures:
    terms, reaches, beats = Terms(plan), outlook.reaches_target, outlook.beats_population
    return Figures(
        [
            Figure(degrees(score(plan).cooling), terms.per_resident, f"of {terms.index}, at the stated figures"),
            Figure(degree_range(outlook.low, outlook.high), "Its likely range", "holds in 9 draws out of 10"),
            Figure(chance(reaches.value), "Chance of reaching the target", f"of {plan.scenario.target:g} °C"),
            Figure(
                chance(beats.value),
                f"Chance of beating a split by {terms.basis}",
                f"in {terms.cooling}, weighted by need",
            ),
        ]
    )


def spread_chart(plan: Plan, own: Floats, rival: Floats) -> Chart:
    """The chance of at least each cooling, from its value in each draw."""
    terms, levels = Terms(plan), np.linspace(0.005, 0.995, 100)
    other = f"Split by {terms.basis}"
    chances = numbers(100 * (1 - levels))
    series = [
        Series("This plan", "line", np.quantile(own, levels).tolist(), chances),
        Series(other, "dashed", np.quantile(rival, levels).tolist(), chances, colour=MUTED),
    ]
    near = plan.scenario.target < 3 * own.max()
    return Chart(
        f"Chance of at least this much {terms.cooling}",
        f"{terms.per_resident} (°C)",
        "Chance (%)",
        series,
        marks=[Mark("x", plan.scenario.target, "Target")] if near else [],
    )


def zone_table(plan: Plan, zones: ZoneOutlook) -> Table:
    """The zones that the plan funds, or might."""
    terms, shown = Terms(plan), np.flatnonzero((plan.amounts > 0) | (zones.funded > RARE))
    cooling, ends = capital(terms.cooling), "9 draws in 10 lie between low and high."
    values = {
        Column("amount", "Amount", plan.currency, 0): plan.amounts,
        Column("funded", "Funded in", "%", 0, "The share of draws, with the plan solved again in each."): zones.funded,
        Column("error", "Standard error", "%", 1, "Of that share."): zones.funded_error,
        Column("amount_low", "Amount, low", plan.currency, 0, f"Solved again. {ends}"): zones.amount[0].round(),
        Column("amount_high", "Amount, high", plan.currency, 0, f"Solved again. {ends}"): zones.amount[1].round(),
        Column("low", f"{cooling}, low", "°C", 3, f"With the plan kept. {ends}"): zones.cooling[0],
        Column("high", f"{cooling}, high", "°C", 3, f"With the plan kept. {ends}"): zones.cooling[1],
    }
    rows = [
        {"name": plan.zoning.names[zone], **{column.key: float(found[zone]) for column, found in values.items()}}
        for zone in shown[np.lexsort((-zones.funded[shown], -plan.amounts[shown]))]
    ]
    caption = f"The plan was solved again in {zones.solves:,} draws. The ranges of {terms.cooling} keep it as it is."
    return Table("Each zone under doubt", [Column("name", "Zone"), *values], rows, caption)


def _zone_chart(plan: Plan, zones: ZoneOutlook) -> Chart:
    terms = Terms(plan)
    top = leading(plan, _BARS)
    names, (low, high) = [plan.zoning.names[zone] for zone in top], zones.cooling[:, top]
    series = Series(capital(terms.cooling), "bar", names, numbers(plan.cooling[top]), numbers(low), numbers(high))
    title, caption = f"{capital(terms.cooling)} in the zones with most money", "Whiskers hold 9 draws in 10."
    return Chart(title, "", f"{capital(terms.cooling)} (°C)", [series], caption, horizontal=True)


def _funding_picture(plan: Plan, zones: ZoneOutlook) -> Map | Chart:
    title = "How often each zone is funded"
    if picture := map_of_zones(plan, title, np.where(plan.known, zones.funded, np.nan), _FUNDING):
        return picture
    top = np.lexsort((-zones.funded, ~zones.close))[:_BARS]
    series = Series("Funded in", "bar", [plan.zoning.names[zone] for zone in top], numbers(100 * zones.funded[top]))
    return Chart(title, "", "Share of draws (%)", [series], "Close calls come first.", horizontal=True)


def _what_is_drawn(plan: Plan, outlook: Outlook) -> str:
    (least, _, most), (cheap, _, dear) = GENERIC_SPANS["air"], GENERIC_SPANS["cost"]
    measures = (
        "each measure's effect and cost: half the draws on each side of the catalogue's figure, 95 % within its range"
        if plan.offer.measures
        else f"the generic measure's effect ({least:g} to {most:g} times) and cost ({cheap:g} to {dear:g} times), "
        "whose ranges are assumed"
    )
    between = (
        f"assumed to correlate between zones over {CORRELATION_KM:g} km"
        if plan.zoning.footprint
        else "assumed independent between zones"
    )
    errors = max(outlook.reaches_target.standard_error, outlook.beats_population.standard_error)
    return (
        f"From {outlook.draws:,} seeded draws of the climate's error, {between}, and of {measures}. "
        f"“Almost whatever we assume” means in {percent(SURE)} of the draws or more. The chances have a "
        f"standard error of {100 * max(errors, 1 / outlook.draws):.1f} points or less."
    )


def answer_section(plan: Plan, most_rows: int | None = None) -> Section:
    title = "How sure is the plan?"
    if not plan.amounts.any():
        return Section(title, [Text(_NOTHING, "lead")])
    zones, outlook = quick_zones(plan), quick_outlook(plan)
    table = zone_table(plan, zones)
    if most_rows and len(table.rows) > most_rows:
        table = replace(table, title=f"The {most_rows} zones with most money, under doubt", rows=table.rows[:most_rows])
    blocks: list[Block] = [
        Text(funding_verdict(plan, zones), "lead"),
        outlook_figures(plan, outlook),
        *([Text(_OTHER_AIM, "note")] if outlook.beats_population.value < 0.5 else []),
        _funding_picture(plan, zones),
        _zone_chart(plan, zones),
        table,
        Text(_what_is_drawn(plan, outlook), "note"),
    ]
    return Section(title, blocks)


def _source_words(plan: Plan, source: Source) -> tuple[str, str, str]:
    """A source's short label, its name in a sentence, and what would settle it."""
    if source.kind == CLIMATE:
        return "Climate error", "the error of the climate data", "Weather stations in the funded zones"
    if source.kind == SURROGATE:
        return "Surrogate error", "the error of the index's surrogate", "A narrower period"
    name = in_sentence(source.measure) if plan.offer.measures else "the generic measure"
    if source.kind == "cost":
        return f"{source.measure}: cost", f"the cost of {name}", "Local prices for purchase and upkeep"
    if not plan.offer.measures:
        return f"{source.measure}: effect", f"the effect of {name}", "A measured pilot"
    return f"{source.measure}: {source.kind}", f"the effect of {name} on {source.kind} temperature", "A measured pilot"


def largest_doubt(plan: Plan) -> str:
    sources = ranked_sources(plan)
    if not sources:
        return f"Nothing that the plan buys has a stated range, so no doubt about its {Terms(plan).cooling} is known."
    _, name, remedy = _source_words(plan, sources[0])
    return (
        f"The largest doubt is {name}, with {percent(round(sources[0].cooling, 2))} of the variance: "
        f"{remedy.lower()} would narrow the range most."
    )


def main_doubt(plan: Plan) -> str:
    """The range of the plan's cooling, and the doubt that matters most to it."""
    if not plan.amounts.any():
        return _NOTHING
    terms, outlook = Terms(plan), quick_outlook(plan)
    ends = degree_range(outlook.low, outlook.high)
    basis = "" if plan.offer.measures else ", from assumed ranges"
    likely = f"{terms.per_resident} is likely to be {ends} of {terms.index} (9 chances in 10{basis}). "
    return (likely if ranked_sources(plan) else "") + largest_doubt(plan)


def doubt_section(plan: Plan) -> Section:
    terms = Terms(plan)
    sources = [source for source in ranked_sources(plan) if max(source.cooling, source.benefit) >= _VISIBLE][:_BARS]
    blocks: list[Block] = [Text(largest_doubt(plan), "lead")]
    if sources:
        names = [_source_words(plan, source)[0] for source in sources]
        series = [
            Series(capital(terms.cooling), "bar", names, [100 * source.cooling for source in sources]),
            Series("Weighted by need", "bar", names, [100 * source.benefit for source in sources], colour=PALETTE[1]),
        ]
        caption = (
            "Total Sobol indices. Doubts that act together count in each, so the shares can pass 100 %. “Air” and "
            "“radiant” are a measure's effects on those temperatures. Weighted by need, a degree counts for more where "
            "the stress is greater."
        )
        blocks += [
            spread_chart(plan, *quick_cooling(plan)),
            Chart("Lack of knowledge, by source", "", "Share of the variance (%)", series, caption, horizontal=True),
        ]
    return Section("Which doubt matters", blocks)


def report_sections(plan: Plan) -> list[Section]:
    """What a printed report says about confidence."""
    return [answer_section(plan, _REPORTED_ROWS), *([doubt_section(plan)] if plan.amounts.any() else [])]
