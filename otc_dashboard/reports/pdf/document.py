"""Sections as a PDF. Everything reaches typst as JSON, so no text is ever read as markup."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import typst

from otc_dashboard.reports.pdf.charts import Drawn, chart_drawn, heatmap_drawn
from otc_dashboard.reports.pdf.fonts import FAMILIES, Speller, fonts
from otc_dashboard.reports.pdf.maps import map_drawn
from otc_dashboard.views import colours
from otc_dashboard.views.blocks import Block, Chart, Figures, Heatmap, Map, Section, Table, Text
from otc_dashboard.views.cells import cell

_TEMPLATE = Path(__file__).with_name("report.typ")
_MOST_ROWS = 400
_THE_REST = "The spreadsheet formats hold every row."
_RESPELT = "Letters that the report's fonts lack are spelt in Latin letters"


@dataclass(frozen=True)
class Front:
    """A first page that stands alone. ``points`` are short paragraphs by their headings."""

    decision: str
    figures: Figures | None
    map: Map | None
    chart: Chart | None
    points: Mapping[str, str]


def _shortened(table: Table) -> Table:
    if len(table.rows) <= _MOST_ROWS:
        return table
    note = f"first {_MOST_ROWS} of {len(table.rows):,} rows"
    title = f"{table.title}: the {note}" if table.title else f"The {note}"
    return replace(table, title=title, rows=table.rows[:_MOST_ROWS], caption=f"{table.caption} {_THE_REST}".strip())


def _table(table: Table) -> Drawn:
    rows = [
        [cell(column, row[column.key]) if column.key in row else "" for column in table.columns] for row in table.rows
    ]
    columns = []
    for place, column in enumerate(table.columns):
        texts = [row[place] for row in rows]
        words = {word for text in texts for word in text.split()} if column.digits is None else ()
        columns.append(
            {
                "label": column.label,
                "unit": column.unit,
                "numeric": column.digits is not None,
                "longest": sorted(set(texts), key=lambda text: (len(text.encode()), text))[-5:],
                "longest_word": max(sorted(words), key=len, default="")[:20],
                "length": sum(map(len, texts)) / max(len(texts), 1),
            }
        )
    return {
        "type": "table",
        "title": table.title,
        "caption": table.caption,
        "columns": columns,
        "helps": [
            (" and ".join(column.label for column in table.columns if column.help == words), words)
            for words in dict.fromkeys(column.help for column in table.columns if column.help)
        ],
        "rows": rows,
        "strong": [place for place, row in enumerate(table.rows) if row.get("is_sum")],
    }


def _drawn(block: Block | None, untitled: Sequence[Chart] = ()) -> Drawn | None:
    """None for a block with nothing to show, such as a chart of zeros."""
    match block:
        case Text() if block.text:
            return {"type": "text", **asdict(block)}
        case Figures():
            return {"type": "figures", **asdict(block)}
        case Table() if block.rows:
            return _table(_shortened(block))
        case Chart() if any(any((*series.y, *series.low, *series.high)) for series in block.series):
            return chart_drawn(block, () if block.title else untitled)
        case Heatmap():
            return heatmap_drawn(block)
        case Map():
            return map_drawn(block)
    return None


def _spelt(value: Any, spell: Speller) -> Any:
    if isinstance(value, str):
        return spell(value)
    if isinstance(value, dict):
        return {key: item if key in ("svg", "shapes") else _spelt(item, spell) for key, item in value.items()}
    return [_spelt(item, spell) for item in value] if isinstance(value, list | tuple) else value


def _chapter(title: str, sections: Sequence[Section]) -> Drawn:
    """Charts without titles are a set, drawn to one scale."""
    untitled = [
        block for section in sections for block in section.blocks if isinstance(block, Chart) and not block.title
    ]
    drawn = [
        {"title": section.title, "blocks": [found for block in section.blocks if (found := _drawn(block, untitled))]}
        for section in sections
    ]
    return {"title": title, "sections": drawn}


def _front(front: Front) -> Drawn:
    return {
        "decision": front.decision,
        "figures": _drawn(front.figures),
        "map": _drawn(front.map),
        "chart": _drawn(front.chart),
        "points": [(title, text) for title, text in front.points.items() if text],
    }


def document(
    title: str,
    subtitle: str,
    chapters: Mapping[str, Sequence[Section]],
    caveats: Sequence[str] = (),
    front: Front | None = None,
) -> bytes:
    """``caveats`` go on every page. A chapter with an empty title has no heading."""
    spell = Speller()
    content = {
        "title": title,
        "subtitle": subtitle,
        "caveats": list(caveats),
        "front": front and _front(front),
        "chapters": [_chapter(name, sections) for name, sections in chapters.items()],
    }
    content = {**_spelt(content, spell), "small_print": _RESPELT if spell.respelt else ""}
    theme = {"fonts": list(FAMILIES), "ink": colours.INK, "muted": colours.MUTED, "accent": colours.ACCENT}
    inputs = {"report": json.dumps(content, allow_nan=False), "theme": json.dumps(theme)}
    return typst.compile(_TEMPLATE, font_paths=fonts(), ignore_system_fonts=True, sys_inputs=inputs)
