"""The time zone of a grid's place, and local stamps as UTC."""

from collections import Counter
from datetime import timedelta

import numpy as np

from otc_dashboard.readers.climate import grids
from otc_dashboard.readers.climate.sources import Source, text
from otc_dashboard.readers.options import ReadOptions
from otc_dashboard.readers.timezones import named_zone, zone_at, zone_name
from otc_dashboard.records import Grid, Times

Place = tuple[float, float]
_WIDE = 5.0  # degrees: a grid this wide is not of one city


def place_zone(grid: Grid, source: Source, options: ReadOptions, place: Place | None) -> tuple[str, tuple[str, ...]]:
    """The zone, and a note where it was chosen from several."""
    stated = text(source.data, "timezone")
    if "/" not in stated:
        stated = ""  # a bare "UTC" tells of the stamps, not of the place
    if name := options.timezone or stated:
        return zone_name(named_zone(name, "timezone")), ()
    zone = zone_at(*place or grids.centre(grid))
    if place:
        return _nearest_land_zone(*place) or zone, ()
    west, south, east, north = grids.bounds(grid)
    if zone.startswith("Etc/") or east - west > _WIDE:
        longitudes, latitudes = (np.linspace(west, east, 7) + 180) % 360 - 180, np.linspace(south, north, 7)
        found = (zone_at(longitude, latitude) for longitude in longitudes for latitude in latitudes)
        on_land = Counter(name for name in found if not name.startswith("Etc/"))
        if on_land and zone.startswith("Etc/"):  # the middle is at sea
            zone = on_land.most_common(1)[0][0]
        if len(on_land) > 1:
            return zone, (
                f"The grid spans several time zones. Local hours are those of {zone}; --timezone changes it.",
            )
    return zone, ()


def _nearest_land_zone(longitude: float, latitude: float) -> str | None:
    """The middle of a city on a bay or of a group of islands may be at sea."""
    for degrees in (0, 0.25, 0.5, 1, 2, 3):
        ring = complex(longitude, latitude) + degrees * np.exp(2j * np.pi * np.arange(16) / 16)
        found = (zone_at((point.real + 180) % 360 - 180, min(max(point.imag, -90), 90)) for point in ring.tolist())
        if on_land := Counter(name for name in found if not name.startswith("Etc/")):
            return on_land.most_common(1)[0][0]
    return None


def to_utc(times: Times, name: str) -> Times:
    """Of a stamp that comes twice as the clocks go back, the second is the later hour."""
    zone, seen, offsets = named_zone(name, "stamps"), set(), []
    for stamp in times.tolist():
        offsets.append(zone.utcoffset(stamp.replace(fold=stamp in seen)) if stamp else timedelta())
        seen.add(stamp)
    return times - np.array(offsets, "m8[s]")
