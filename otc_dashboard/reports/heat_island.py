"""A heat island's results as files."""

from collections.abc import Sequence
from typing import Any

from otc_dashboard.reports.delimited import csv_bytes
from otc_dashboard.reports.record import json_bytes
from otc_dashboard.views.blocks import Section, Table

FORMAT, VERSION = "otc-dashboard heat island", 1


def sections_pdf(sections: Sequence[Section]) -> bytes:
    from otc_dashboard.reports.pdf.document import document

    return document("Heat island", "From weather stations", {"": sections})


def render(suffix: str, sections: Sequence[Section], table: Table, record: dict[str, Any]) -> bytes:
    """The sections as a PDF, the table as CSV, or the record as JSON."""
    if suffix == ".pdf":
        return sections_pdf(sections)
    if suffix == ".csv":
        keys = [column.key for column in table.columns]
        return csv_bytes([keys, *([row[key] for key in keys] for row in table.rows)])
    return json_bytes({"format": FORMAT, "version": VERSION, **record})
