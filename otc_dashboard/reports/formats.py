"""The formats that a plan can be written in, by suffix."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from otc_dashboard.errors import InputError
from otc_dashboard.files import write_whole
from otc_dashboard.wording import listed

if TYPE_CHECKING:
    from otc_dashboard.planning.plan import Plan


@dataclass(frozen=True)
class Format:
    """``writer`` names a function in this package that gives a plan's bytes. It is imported when it is needed."""

    label: str
    writer: str

    def render(self, plan: "Plan") -> bytes:
        return resolve_name(f"{__package__}.{self.writer}")(plan)


FORMATS: Mapping[str, Format] = {
    ".pdf": Format("Report (PDF)", "pdf.plan:plan_pdf"),
    ".xlsx": Format("Workbook (Excel)", "workbook:plan_workbook"),
    ".gpkg": Format("Map layer (GeoPackage)", "layers:plan_geopackage"),
    ".geojson": Format("Map layer (GeoJSON)", "layers:plan_geojson"),
    ".csv": Format("Table (CSV)", "delimited:plan_csv"),
    ".json": Format("Data (JSON)", "record:plan_json"),
}


def format_of(path: Path) -> Format:
    if path.suffix.lower() not in FORMATS:
        raise InputError(
            f"Cannot tell the format of {path.name!r}. Its name must end in one of {listed(list(FORMATS), 9)}."
        )
    return FORMATS[path.suffix.lower()]


def write_report(plan: "Plan", path: str | Path) -> None:
    """Write the plan in the format that the suffix names: whole, or not at all."""
    write_whole(Path(path), format_of(Path(path)).render(plan))
