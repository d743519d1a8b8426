"""Which time zone a station table is written in, and its stamps in UTC."""

import re
from datetime import timedelta, timezone, tzinfo

import numpy as np
import pandas as pd

from otc_dashboard.readers import names
from otc_dashboard.readers.stations.series import Series
from otc_dashboard.readers.timezones import named_zone
from otc_dashboard.records import Ints
from otc_dashboard.times import to_utc

# Only abbreviations that mean one thing: CST and IST do not.
_ABBREVIATIONS = {
    "utc": 0, "gmt": 0, "zulu": 0, "cet": 1, "mez": 1, "cest": 2, "mesz": 2, "eet": 2, "eest": 3, "sast": 2, "msk": 3,
    "sgt": 8, "hkt": 8, "myt": 8, "awst": 8, "kst": 9, "jst": 9, "aest": 10, "aedt": 11, "nzst": 12, "nzdt": 13,
}  # fmt: skip


def stated_zone(series: Series) -> tzinfo | None:
    """The zone that the stamps or their header state, or else the user."""
    if np.isfinite(series.offsets).all():
        return timezone(timedelta(seconds=series.offsets[0]))
    header = series.time_headers
    if found := re.search(r"(?i)(?:utc|gmt)\s*([+-])\s*(\d\d?(?::?\d\d)?)", header):
        return named_zone(found[1] + found[2], "stamps")
    if found := re.search(r"(Africa|America|Asia|Atlantic|Australia|Europe|Pacific)/[A-Za-z_/]+", header):
        return named_zone(found[0], "stamps")
    hours = [_ABBREVIATIONS[word] for word in names.words(header).split() if word in _ABBREVIATIONS]
    if len(hours) == 1:
        return timezone(timedelta(hours=hours[0]))
    stamps = series.table.options.stamps
    return named_zone(stamps, "stamps") if stamps else None


def without_summer_time(series: Series, zone: tzinfo) -> tzinfo | None:
    """The zone's standard time, if the table has readings in an hour that its clocks skipped."""
    measured = np.any([np.isfinite(values) for values in series.values.values()], axis=0)
    stamps = pd.DatetimeIndex(pd.unique(series.written[measured & np.isnan(series.offsets)]))
    skipped = stamps[stamps.tz_localize(zone, ambiguous=np.ones(len(stamps), bool), nonexistent="NaT").isna()]
    if skipped.empty or (stamps == stamps.normalize()).all():
        return None
    return timezone(zone.utcoffset(skipped[0].to_pydatetime() - timedelta(days=1)) or timedelta())


def utc_seconds(series: Series, zone: tzinfo) -> Ints:
    """A stamp's own offset comes before the zone's."""
    measured = (np.isfinite(values) for values in series.values.values())
    in_zone = to_utc(series.written, zone, series.station, *measured)
    by_offset = series.written - np.nan_to_num(series.offsets).astype("m8[s]")
    return np.where(np.isnan(series.offsets), in_zone, by_offset).astype(np.int64)
