"""The time zone of a grid's place, and local stamps as UTC."""

import re
from datetime import timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import numpy as np

from otc_dashboard.errors import InputError
from otc_dashboard.readers.climate import grids
from otc_dashboard.readers.climate.sources import Source
from otc_dashboard.readers.options import ReadOptions
from otc_dashboard.records import Grid, Times


def place_zone(grid: Grid, source: Source, options: ReadOptions) -> str:
    if options.timezone:
        _zone(options.timezone, "timezone")
        return options.timezone
    if "/" in (stated := source.text("timezone")) or (stated and "otc_format" in source.attrs):
        _zone(stated, "timezone")  # A bare "UTC" tells of the stamps, not of the place.
        return stated
    import tzfpy

    return tzfpy.get_tz(*grids.centre(grid)) or "UTC"


def _zone(name: str, option: str) -> tzinfo:
    if found := re.fullmatch(r"(?:UTC|GMT)?([+-])(0?\d|1[0-4])(?::?([0-5]\d))?", name):
        return timezone(int(f"{found[1]}1") * timedelta(hours=int(found[2]), minutes=int(found[3] or 0)))
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise InputError(f"{name[:60]!r} is not a time zone. Give one such as Asia/Singapore.", option) from None


def to_utc(times: Times, name: str) -> Times:
    """Of a stamp that comes twice as the clocks go back, the second is the later hour."""
    zone, seen, offsets = _zone(name, "stamps"), set(), []
    for stamp in times.tolist():
        offsets.append(zone.utcoffset(stamp.replace(fold=stamp in seen)) if stamp else timedelta())
        seen.add(stamp)
    return times - np.array(offsets, "m8[s]")
