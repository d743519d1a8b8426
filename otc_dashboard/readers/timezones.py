"""Time zones by name, by offset and by place."""

import re
from datetime import timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from otc_dashboard.errors import InputError


def named_zone(name: str, option: str) -> tzinfo:
    """The zone for a name such as Asia/Singapore, UTC or +02:00."""
    if found := re.fullmatch(r"(?:UTC|GMT)?([+-])(0?\d|1[0-4])(?::?([0-5]\d))?", name.upper()):
        return timezone(int(f"{found[1]}1") * timedelta(hours=int(found[2]), minutes=int(found[3] or 0)))
    try:
        return ZoneInfo("UTC" if name.lower() == "utc" else name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise InputError(f"{name[:60]!r} is not a time zone. Give one such as Asia/Singapore.", option) from None


def zone_name(zone: tzinfo) -> str:
    """A name that other programs know. The signs of the Etc zones are reversed."""
    if isinstance(zone, ZoneInfo):
        return zone.key
    hours, rest = divmod((zone.utcoffset(None) or timedelta()).total_seconds(), 3600)
    return str(zone).removeprefix("UTC") if rest else f"Etc/GMT{-hours:+.0f}" if hours else "UTC"


def zone_at(longitude: float, latitude: float) -> str:
    import tzfpy

    return tzfpy.get_tz(longitude, latitude) or "UTC"
