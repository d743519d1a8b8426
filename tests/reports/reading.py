"""Reports read back as their users' programs would read them."""

import io
import json

import geopandas
import openpyxl
from pypdf import PdfReader

from otc_dashboard.reports.formats import FORMATS


def record(plan):
    return json.loads(FORMATS[".json"].render(plan))


def text_of(pdf):
    """Each page's text, with single spaces."""
    return [" ".join(page.extract_text().replace("\u200b", "").split()) for page in PdfReader(io.BytesIO(pdf)).pages]


def pages(plan):
    return text_of(FORMATS[".pdf"].render(plan))


def workbook(plan):
    return openpyxl.load_workbook(io.BytesIO(FORMATS[".xlsx"].render(plan)))


def listing(sheet):
    """The rows of a sheet's one table, by heading, and its closing rows."""
    head, *rows = sheet.iter_rows(min_row=3, values_only=True)
    gap = next(place for place, row in enumerate(rows) if not any(row))
    rows = [dict(zip(head, row, strict=True)) for row in rows]
    return rows[:gap], rows[gap + 1 :]


def layer(plan, path):
    path.write_bytes(FORMATS[path.suffix].render(plan))
    return geopandas.read_file(path)
