"""What was understood of a study's files."""

import math

import numpy as np
import shapely

from otc_dashboard import wording
from otc_dashboard.geometry.projection import move
from otc_dashboard.planning.defaults import missing_for, own_fit
from otc_dashboard.planning.site import climate_of, land_of, site_of
from otc_dashboard.planning.study import Study
from otc_dashboard.planning.survey import Survey, survey_of
from otc_dashboard.planning.window import clock_of
from otc_dashboard.records import VARIABLES, Floats, Layer, Shapes, ZoneStats
from otc_dashboard.views import colours
from otc_dashboard.views.blocks import Block, Column, Figure, Figures, Map, Section, Table, Text, numbers
from otc_dashboard.views.data_calibration import calibration_section
from otc_dashboard.views.data_files import length_text, step_text, variables_table

_MOST_CELLS = 6000  # on the map
_WHOLE = 0.99


def study_sections(study: Study) -> list[Section]:
    blocks = _of_stats(study.stats) if study.stats else _of_climate(study)
    notes = [Text(note, "note") for note in (*study.all_notes, *study.credits)]
    return [
        Section("What was understood", blocks),
        *([Section("Repairs, assumptions and sources", notes)] if notes else []),
        *([calibration_section(study)] if study.error and study.residuals else []),
    ]


def _people(layer: Layer | ZoneStats | None, label: str = "") -> Figure:
    if layer is None or layer.population is None:
        return Figure("Not given", "People", "zones count by their area")
    return Figure(f"{np.nansum(layer.population):,.0f}", "People", label or "in all")


def _of_stats(stats: ZoneStats) -> list[Block]:
    span = f"{stats.mean.min():.1f} to {stats.mean.max():.1f} °C"
    zones = Figure(f"{len(stats.names):,}", "Zones", wording.listed(stats.names, 2))
    return [Figures([zones, _people(stats), Figure(span, "Mean of the index", "given for each zone, with no grid")])]


def _of_climate(study: Study) -> list[Block]:
    climate, survey, zones = climate_of(study), survey_of(study), next(iter(study.zone_sets.values()))
    period = wording.period(*clock_of(study).dates[[0, -1]].tolist())
    steps = f"{wording.count(len(climate.times), 'step')} of {step_text(climate.step_hours)}"
    figures = [
        Figure(f"{len(zones.names):,}", "Zones", wording.listed(zones.names, 2)),
        _people(study.people, study.people.label if study.people else ""),
        Figure(period, "Period", f"{steps}, {climate.timezone} time"),
        Figure(length_text(1000 * math.sqrt(site_of(study).cell_area)), "Cells", climate.label or climate.source),
    ]
    variables = {
        name: {**about, "unit": VARIABLES[name][1], "origin": climate.origins.get(name, "")}
        for name, about in survey.variables.items()
    }
    sample = f", at a sample of {survey.steps:,} steps" if survey.steps < len(climate.times) else ""
    return [
        Figures(figures),
        *_cautions(study),
        _grid_map(study, survey),
        _coverage(zones, survey.coverage),
        variables_table(variables, f"Over the cells that the zones touch{sample}."),
    ]


def _cautions(study: Study) -> list[Block]:
    blocks: list[Block] = []
    if missing := missing_for(study, "utci"):
        left = "air temperature is the only index" if missing_for(study, "heat-index") else "UTCI is not on offer"
        blocks.append(Text(f"The climate lacks {wording.listed(missing)}, so {left}."))
    if table := study.own_index:
        fit = f"{own_fit(study).rmse:.2f} °C (root mean square)"
        blocks.append(Text(f"A quadratic follows the {len(table.values):,} entries of {table.name} to {fit}."))
    return blocks


def _coverage(zones: Layer, coverage: Floats) -> Table:
    groups = {
        "Wholly": coverage >= _WHOLE,
        "Partly": (coverage > 0) & (coverage < _WHOLE),
        "Not": coverage <= 0,
    }
    rows = [
        {"share": label, "count": int(which.sum()), "names": wording.listed(np.array(zones.ids)[which].tolist(), 6)}
        for label, which in groups.items()
    ]
    columns = [Column("share", "Covered"), Column("count", "Zones", digits=0), Column("names", "Which")]
    caption = "The covered part stands for the whole zone. A zone without data gets no money."
    return Table("How much of each zone has climate data", columns, rows, caption)


def _grid_map(study: Study, survey: Survey) -> Map:
    outlines = land_of(study, next(iter(study.zone_sets))).shapes
    west, south, east, north = shapely.total_bounds(outlines)
    margin = 0.06 * max(east - west, north - south)
    cells, values = _cells(study, survey.cell_air)
    cells = shapely.clip_by_rect(cells, west - margin, south - margin, east + margin, north + margin)
    cells, values = cells[shapely.area(cells) > 0], values[shapely.area(cells) > 0]
    scale = colours.sequential("Mean air temperature (°C)", values, colours.HEAT[:5])
    return Map("The grid under the zones", cells, (), numbers(values), scale, outlines=outlines)


def _cells(study: Study, values: Floats) -> tuple[Shapes, Floats]:
    """The cells that have data, in the site's projection. In a fine grid, one stands for a square of them."""
    site = site_of(study)
    grid, stride = site.grid, math.ceil(math.sqrt(site.grid.size / _MOST_CELLS))
    row, column = (stride * place for place in np.nonzero(np.isfinite(values.reshape(grid.shape)[::stride, ::stride])))
    top, right = np.minimum(row + stride, grid.shape[0]), np.minimum(column + stride, grid.shape[1])
    boxes = shapely.box(grid.x_edges[column], grid.y_edges[row], grid.x_edges[right], grid.y_edges[top])
    zones = shapely.box(*shapely.total_bounds(land_of(study, next(iter(study.zone_sets))).shapes))
    near = move(np.array([shapely.buffer(zones, zones.length / 16)]), site.crs, grid.crs, site.centre)[0]
    kept = shapely.intersects(move(boxes, grid.crs, grid.crs, site.centre), near)
    return site.project(boxes[kept], grid.crs), values.reshape(grid.shape)[row, column][kept]
