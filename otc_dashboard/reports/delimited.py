"""CSV that a spreadsheet opens as it is meant."""

import csv
import io
from collections.abc import Iterable, Sequence
from typing import Any

from otc_dashboard.planning.plan import Plan
from otc_dashboard.reports.record import flat_zones


def _inert(value: Any) -> Any:
    """A leading apostrophe keeps a spreadsheet from running text as a formula."""
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")) else value


def csv_bytes(rows: Iterable[Sequence[Any]]) -> bytes:
    """UTF-8 with the mark by which spreadsheets know it."""
    text = io.StringIO()
    csv.writer(text).writerows([_inert(value) for value in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")


def plan_csv(plan: Plan) -> bytes:
    fields, rows = flat_zones(plan)
    return csv_bytes([fields, *rows])
