"""Telling the formats apart by their first bytes, and opening each."""

from pathlib import Path

from otc_dashboard.errors import InputError
from otc_dashboard.readers import limits
from otc_dashboard.readers.climate.sources import Source
from otc_dashboard.readers.options import ReadOptions


def open_sources(path: Path, options: ReadOptions) -> list[Source]:
    limits.check_file(path)
    from otc_dashboard.readers.climate.netcdf import open_netcdf

    return open_netcdf(path)
