"""Tables of observations and of coordinates, joined into one record."""

from collections.abc import Sequence
from datetime import UTC, tzinfo
from itertools import compress
from pathlib import Path

import numpy as np

from otc_dashboard import wording
from otc_dashboard.comfort import air
from otc_dashboard.errors import InputError, InputErrors
from otc_dashboard.readers import limits, names, timezones
from otc_dashboard.readers.options import ReadOptions
from otc_dashboard.readers.stations import columns, places, stamps, steps, units
from otc_dashboard.readers.stations.series import Series, is_series, read_series
from otc_dashboard.readers.tables import Table, read_table
from otc_dashboard.records import AIR, HUMIDITY, VARIABLES, Floats, Ints, Stations


def read_stations(paths: Sequence[Path], options: ReadOptions) -> Stations:
    """Observations, long or wide, from one or more files; and lists of coordinates, if any. In any order."""
    series, lists = _sorted_tables(paths, options)
    stations, owners = _stations(series)
    notes = [note for part in series for note in part.notes]
    where = _places(stations, series, owners, lists, notes)
    place, zones = _zones(series, where, options, notes)
    seconds = [stamps.utc_seconds(part, zone) for part, zone in zip(series, zones, strict=True)]
    every = np.concatenate(seconds), np.concatenate(owners)
    step = steps.usual_step(*every)
    times, rows = steps.axis(every[0], step)
    source = wording.listed([part.table.source for part in series], 2)
    size = len(times) * len(stations)
    limits.check_count(size, limits.STATION_VALUES, "stations times steps", source, "Keep the period you need.")
    slots, values = rows * len(stations) + every[1], {}
    for variable in (*VARIABLES, columns.DEW, columns.DIRECTION):
        if any(variable in part.values for part in series):
            readings = np.concatenate([p.values.get(variable, np.full(len(p.station), np.nan)) for p in series])
            values[variable] = steps.averaged(variable, readings, slots, size).reshape(len(times), -1)
            if shared := int(np.isfinite(readings).sum() - np.isfinite(values[variable]).sum()):
                notes.append(
                    f"Readings of one station within a step were averaged: {shared:,} of {variable.replace('_', ' ')}."
                )
    _humidity_from_dew_point(values, source, notes)
    return Stations(
        names=tuple(stations),
        longitude=where[:, 0],
        latitude=where[:, 1],
        times=times,
        timezone=timezones.zone_name(place),
        values=values,
        source=source,
        step_hours=step / steps.HOUR,
        notes=tuple(dict.fromkeys(notes)),
    )


def _sorted_tables(paths: Sequence[Path], options: ReadOptions) -> tuple[list[Series], list[Table]]:
    series, lists, problems = [], [], []
    for path in paths:
        try:
            table = read_table(path, options)
            if is_series(table):
                series.append(read_series(table))
            elif columns.coordinates(table):
                lists.append(table)
            else:
                raise InputError(
                    f"{table.source} has neither a column of dates, such as 2024-07-31 14:00, nor latitude and "
                    f"longitude. Its columns are {names.listed(table.headers, 25)}."
                )
        except InputError as problem:
            problems.append(problem)
    if problems:
        raise InputErrors(problems)
    if not series:
        raise InputError(
            f"There are no observations in {wording.listed([path.name for path in paths]) or 'the files'}. "
            "Add a table with a time, a station and a temperature."
        )
    return series, lists


def _stations(series: list[Series]) -> tuple[list[str], list[Ints]]:
    """The names in all files, and for each file the station of each reading."""
    stations: list[str] = []
    owners = []
    for part in series:
        rows = names.match_names(part.stations, stations).rows
        new = rows < 0
        rows[new] = len(stations) + np.arange(new.sum())
        stations += compress(part.stations, new)
        owners.append(rows[part.station])
    return stations, owners


def _places(
    stations: list[str], series: list[Series], owners: list[Ints], lists: list[Table], notes: list[str]
) -> Floats:
    where = np.full((len(stations), 2), np.nan)
    for part, owner in zip(series, owners, strict=True):
        if columns.coordinates(part.table) and len(owner) == len(part.table):
            own = places.lon_lat(part.table)
            known = np.isfinite(own[:, 0])
            where[owner[known]] = own[known]
    written = np.concatenate([part.written for part in series])
    moment = written.min() + (written.max() - written.min()) // 2
    for table in lists:
        found, header = places.look_up(stations, table, moment)
        if np.isnan(found).all():
            raise InputError(
                f"None of the stations ({names.listed(stations, 4)}) is in {table.source}, which has "
                f"{names.listed(table.columns[header].cells, 4)}. Use the same names or numbers in both files."
            )
        where = np.where(np.isnan(where), found, where)
        notes.append(f"Stations were found in {table.source} by its column {header}.")
    return where


def _zones(series: list[Series], where: Floats, options: ReadOptions, notes: list[str]) -> tuple[tzinfo, list[tzinfo]]:
    """The place's time zone, and the one that each table is written in."""
    located = where[np.isfinite(where[:, 0])]
    name = options.timezone
    if not name and len(located):
        name = timezones.zone_at(*located[np.argsort(located[:, 0])[len(located) // 2]].tolist())
    stated = [stamps.stated_zone(part) for part in series]
    place = timezones.named_zone(name, "timezone") if name else next(filter(None, stated), UTC)
    if not name:
        notes.append("Without coordinates or --timezone, hours of the day are those of the stamps as written.")
    zones, shown = [], place
    for part, zone in zip(series, stated, strict=True):
        source = part.table.source
        if standard := stamps.without_summer_time(part, zone or place):
            notes.append(
                f"{source} has readings in an hour that clocks in {zone or place} skipped, so its times were taken as "
                f"standard time, {standard}. If they are UTC, give --stamps UTC."
            )
            shown = shown if options.timezone or zone else standard
        elif name and not zone:
            notes.append(
                f"{source} states no time zone; its times were taken as {place}. Give --stamps if they are not."
            )
        zones.append(standard or zone or place)
    return shown, zones


def _humidity_from_dew_point(values: dict[str, Floats], source: str, notes: list[str]) -> None:
    dew = values.pop(columns.DEW, None)
    if dew is not None and AIR in values:
        derived = air.relative_humidity(values[AIR], air.saturation_pressure(dew))
        measured = values.get(HUMIDITY, np.full_like(dew, np.nan))
        wanted = np.isnan(measured) & (derived <= units.quantity(HUMIDITY).high)
        if wanted.any():
            values[HUMIDITY] = np.where(wanted, derived, measured)
            notes.append(f"Humidity was derived from the dew point for {wanted.sum():,} readings.")
    if not values:
        raise InputError(f"{source} has a dew point but no air temperature. Add it.")
