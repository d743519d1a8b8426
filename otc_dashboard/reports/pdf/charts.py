"""Charts and heat maps as shapes in a unit square, with y upwards, for plot.typ to draw."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import cycle, groupby, pairwise
from typing import Any

import numpy as np

from otc_dashboard.reports.pdf.axes import Axis, named_axis, number_axis, short
from otc_dashboard.views.blocks import Chart, Heatmap, Numbers, Scale, Series
from otc_dashboard.views.cells import categories, places
from otc_dashboard.views.colours import INK, NO_DATA, PALETTE, legend_entries, paint
from otc_dashboard.wording import compact

Drawn = dict[str, Any]
Point = tuple[float, float]

_BAR_SHARE = 0.7
_MOST_LABELLED_BARS, _MOST_LABELLED_POINTS = 16, 8


def scale_legend(scale: Scale, colours: Sequence[str]) -> list[Drawn]:
    """With "no data" where any of ``colours`` shows it."""
    entries = legend_entries(scale, NO_DATA in colours)
    return [{"name": label, "colour": colour, "kind": "bar"} for colour, label in entries]


def _bar_spans(chart: Chart, along: list[list[float]]) -> dict[int, list[tuple[float, float, float]]]:
    """The place, base and end of each bar, by the number of its series."""
    tops: dict[tuple[float, bool], float] = {}
    spans: dict[int, list[tuple[float, float, float]]] = {}
    for number, series in enumerate(chart.series):
        if series.kind != "bar":
            continue
        spans[number] = []
        for x, y in zip(along[number], series.y, strict=True):
            if y is not None:
                base = tops.get((x, y < 0), 0.0) if chart.stacked else 0.0
                tops[x, y < 0] = base + y
                spans[number].append((x, base, base + y))
    return spans


class _Plot:
    def __init__(self, chart: Chart, peers: Sequence[Chart]) -> None:
        self.chart, names = chart, categories(chart)
        self.along = [places(series, names) for series in chart.series]
        self.bars = _bar_spans(chart, self.along)
        centres = sorted({x for spans in self.bars.values() for x, _, _ in spans})
        gaps = [b - a for a, b in pairwise(centres)]
        self.width = _BAR_SHARE * (1 if names else min(gaps, default=1))

        xs = [x for own in self.along for x in own] + [x + side * self.width / 2 for x in centres for side in (-1, 1)]
        ys = [y for each in (chart, *peers) for series in each.series for y in (*series.y, *series.low, *series.high)]
        ys += [y for spans in self.bars.values() for _, *ends in spans for y in ends]
        xs += [mark.value for mark in chart.marks if mark.axis == "x"]
        ys += [mark.value for mark in chart.marks if mark.axis == "y"]
        self.y = number_axis(chart.y_label, ys, chart.log_y)
        if names:
            self.x = named_axis(chart.x_label, names, chart.horizontal)
        else:
            self.x = number_axis(chart.x_label, xs, chart.log_x, chart.horizontal)
            self.x = self.x.cut(min(xs) - self.width / 4, max(xs) + self.width / 4) if centres else self.x

    def point(self, x: float, y: float | None) -> Point | None:
        along, across = self.x.at(x), self.y.at(y)
        if along is None or across is None:
            return None
        return (across, along) if self.chart.horizontal else (along, across)

    def points(self, xs: Sequence[float], ys: Numbers) -> list[Point | None]:
        return [self.point(x, y) for x, y in zip(xs, ys, strict=False)]

    def slot(self, number: int) -> tuple[float, float]:
        """How far a series' bars lie from their category's centre, and half their width."""
        if self.chart.stacked or number not in self.bars:
            return 0.0, self.width / 2
        own = self.width / len(self.bars)
        return (list(self.bars).index(number) + 0.5) * own - self.width / 2, own / 2

    def shapes(self, number: int, series: Series, colour: str) -> Iterator[Drawn]:
        shift, half = self.slot(number)
        xs = [x + shift for x in self.along[number]]
        ranges = [
            (low, high)
            for low, high in zip(self.points(xs, series.low), self.points(xs, series.high), strict=False)
            if low and high
        ]
        if series.kind == "band":
            outline = [low for low, _ in ranges] + [high for _, high in reversed(ranges)]
            yield {"kind": "band", "colour": colour, "paths": [outline] if outline else []}
            return
        if series.kind == "bar":
            floor = 10**self.y.low if self.y.log else 0.0
            corners = [
                [self.point(x + shift + side * half, y) for side, y in ((-1, base), (1, base), (1, end), (-1, end))]
                for x, base, end in ((x, base or floor, end) for x, base, end in self.bars[number] if base != end)
            ]
            paths = [path for path in corners if all(path)]
        else:
            paths = [list(run) for drawn, run in groupby(self.points(xs, series.y), bool) if drawn]
        yield {"kind": series.kind, "colour": colour, "paths": paths}
        if ranges:
            yield {"kind": "whisker", "colour": INK, "paths": ranges}

    def labels(self) -> Iterator[Drawn]:
        """The names of single points, and the value at the end of each bar where there are few and no whiskers."""
        for series, xs in zip(self.chart.series, self.along, strict=True):
            if series.kind == "points" and len(xs) > _MOST_LABELLED_POINTS:
                continue
            for text, point in zip(series.labels, self.points(xs, series.y), strict=False):
                if text and point:
                    yield {"text": text, "at": point, "side": "point"}
        ends = {(x + self.slot(number)[0], end < 0): end for number, spans in self.bars.items() for x, _, end in spans}
        plain = all(series.kind == "bar" and not (series.high or series.labels) for series in self.chart.series)
        if plain and (self.chart.stacked or len(self.bars) == 1) and len(ends) <= _MOST_LABELLED_BARS:
            largest = max(map(abs, [*ends.values(), self.y.low, self.y.high]))
            show = compact if all(end % 1 == 0 for end in ends.values()) else partial(short, largest=largest)
            for (x, _), end in ends.items():
                if point := self.point(x, max(end, 0)):
                    yield {"text": show(end), "at": point, "side": "right" if self.chart.horizontal else "above"}


def _shade(series: Series, colour: str) -> str:
    """Bars are paler under whiskers, so that those show."""
    return f"{colour}99" if series.kind == "bar" and len(series.high) else colour


def _frame(block: Chart | Heatmap, bottom: Axis, left: Axis) -> Drawn:
    return {
        "type": "plot",
        "title": block.title,
        "caption": block.caption,
        "bottom": bottom.drawn(),
        "left": left.drawn(),
    }


def chart_drawn(chart: Chart, peers: Sequence[Chart] = ()) -> Drawn:
    """The y axis also covers the values of ``peers``, so that the charts can be compared."""
    plot, palette = _Plot(chart, peers), cycle(PALETTE)
    coloured = [(series, _shade(series, series.colour or next(palette))) for series in chart.series]
    marks = [
        {"upright": (mark.axis == "x") != chart.horizontal, "at": at, "text": mark.label}
        for mark in chart.marks
        if (at := (plot.x if mark.axis == "x" else plot.y).at(mark.value)) is not None
    ]
    legend = [{"name": series.name, "colour": colour, "kind": series.kind} for series, colour in coloured]
    return {
        **_frame(chart, *((plot.y, plot.x) if chart.horizontal else (plot.x, plot.y))),
        "shapes": [shape for number, pair in enumerate(coloured) for shape in plot.shapes(number, *pair)],
        "labels": list(plot.labels()),
        "marks": marks,
        "legend": legend if len(legend) > 1 or chart.stacked else [],
        "legend_title": "",
    }


def heatmap_drawn(heatmap: Heatmap) -> Drawn:
    x, y = named_axis(heatmap.x_label, heatmap.x, False), named_axis(heatmap.y_label, heatmap.y, True)
    cells: dict[str, list[Any]] = {}
    for row, values in enumerate(heatmap.values):
        for colour, run in groupby(
            enumerate(paint(heatmap.scale, np.array(values, dtype=float))), lambda cell: cell[1]
        ):
            columns = [column for column, _ in run]
            west, east = x.at(columns[0] - 0.5), x.at(columns[-1] + 0.5)
            top, bottom = y.at(row - 0.47), y.at(row + 0.47)
            cells.setdefault(colour, []).append([(west, top), (east, top), (east, bottom), (west, bottom)])
    return {
        **_frame(heatmap, x, y),
        "shapes": [{"kind": "bar", "colour": colour, "paths": paths} for colour, paths in cells.items()],
        "labels": [],
        "marks": [],
        "legend": scale_legend(heatmap.scale, list(cells)),
        "legend_title": heatmap.scale.title,
    }
