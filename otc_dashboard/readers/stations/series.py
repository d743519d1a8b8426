"""One table of observations, long or wide, as readings with their times as written."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from otc_dashboard.errors import InputError
from otc_dashboard.readers import dates, names, numbers
from otc_dashboard.readers.stations import columns, units
from otc_dashboard.readers.tables import Column, Table
from otc_dashboard.records import AIR, Floats, Ints, Times

_DAY = np.timedelta64(1, "D")


@dataclass(frozen=True, eq=False)
class Series:
    """Reading ``i`` is from ``stations[station[i]]`` at ``written[i]``, ``offsets[i]`` seconds ahead of UTC or NaN."""

    table: Table
    stations: list[str]
    station: Ints
    written: Times
    offsets: Floats
    time_headers: str
    values: dict[str, Floats]
    notes: list[str]


def is_series(table: Table) -> bool:
    """Whether a table holds observations, and not only the stations' places and dates of service."""
    when = columns.times(table)
    return bool(when) and (
        not columns.coordinates(table) or bool(columns.variables(table, table.headers) or table.find("value"))
    )


def read_series(table: Table) -> Series:
    when = columns.times(table)
    table = table.only(~table.columns[when[0]].per_row(_is_summary))
    written, offsets = _stamps(table, when)
    dated = ~np.isnat(written)
    if not dated.any():
        raise InputError(f"{table.source} has no row with a full date and time in {names.listed(when)}.")
    notes = [*table.notes]
    if not dated.all():
        notes.append(f"Rows of {table.source} without a time were left out: line {names.listed(table.lines[~dated])}.")
    table, written, offsets = table.only(dated), _unswapped(written[dated], table.source, notes), offsets[dated]
    rest = [header for header in table.headers if header not in (*when, *(columns.coordinates(table) or ()))]
    blank = Series(table, [], np.zeros(len(table), int), written, offsets, " ".join(when), {}, notes)
    label = names.find(rest, "variable", "parameter", "element", "metric") if table.find("value") else None
    station = columns.station(table, [header for header in rest if header != label], [*when, *filter(None, [label])])
    rest = [header for header in rest if header != station]
    found, numeric = columns.variables(table, rest), columns.wide(table, rest)
    if station:
        table.refuse(station, table.columns[station].per_row(lambda cell: not cell), "Every row needs a station.")
        return _long(_of_stations(blank, table.columns[station]), found, label)
    repeated = [variable for variable, headers in found.items() if len(headers) > 1]
    if len(found) == 1 and repeated:
        return _wide(blank, found[repeated[0]], repeated[0])
    if len(found) == 1 and _alike(table, numeric):
        return _wide(blank, numeric, None)
    if AIR in found or 3 * len(found) > len(numeric) or table.find("value"):
        return _long(replace(blank, stations=[re.sub(r"(\.\w{2,4})+$", "", table.source)]), found, label)
    if all(map(columns.names_another_thing, numeric)):
        return _with(blank, {})
    return _wide(blank, numeric, None)


def _is_summary(cell: str) -> bool:
    """Whether a row has a word such as "Average" in place of its time."""
    return cell[:1].isalpha() and (names.is_total(cell) or names.fold(cell) in ("mean", "average", "min", "max"))


def _of_stations(series: Series, column: Column) -> Series:
    """Names that differ only in letter case, accents or punctuation are one station, unless they report at once."""
    owner, firsts = np.arange(len(column.cells)), dict[str, int]()
    for code, name in enumerate(column.cells):
        first = firsts.setdefault(names.words(name) or name, code)
        if first != code:
            own, theirs = (series.written[rows] for rows in (column.codes == code, owner[column.codes] == first))
            if not np.isin(own, theirs).any():
                owner[code] = first
                series.notes.append(f"{name} in {series.table.source} was taken as the station {column.cells[first]}.")
    kept, codes = np.unique(owner, return_inverse=True)
    return replace(series, stations=[column.cells[code] for code in kept], station=codes[column.codes])


def _alike(table: Table, headers: list[str]) -> bool:
    """Whether columns hold much the same numbers, as stations T1, T2 and T3 do and different variables do not."""
    if len(headers) < 2 or any(columns.names_another_thing(h) or re.search(r"(?i)\btemp|air", h) for h in headers):
        return False
    values = (table.numbers(header, strict=False) for header in headers)
    middles = [np.median(column[column > -99]) for column in values if (column > -99).any()]
    return bool(middles and np.ptp(middles) < 8)


def _unnamed_variable(series: Series) -> str:
    """What numbers under no telling header are: what the file's name says, or else air temperature."""
    variable = columns.variable_named(series.table.source) or AIR
    series.notes.append(f"The values in {series.table.source} were taken as {units.quantity(variable).label}.")
    return variable


def _numbers(series: Series, header: str) -> Floats:
    table = series.table
    values = table.numbers(header, strict=False)
    if np.isnan(values).any():
        words = np.isnan(values) & ~table.columns[header].per_row(numbers.is_missing)
        digits = table.columns[header].per_row(lambda cell: cell.lstrip("+-")[:1].isdigit())
        table.refuse(header, words & digits, "It must be a number, or empty. Units belong in the header.")
        if words.any():
            marks = names.listed(dict.fromkeys(table.text(header)[words]), 3)
            series.notes.append(f"Text under {header} in {table.source} counts as missing: {words.sum():,} ({marks}).")
    return values


def _with(series: Series, raw: dict[str, tuple[str, Floats]]) -> Series:
    values, table, said = {}, series.table, []
    for variable, (header, stored) in raw.items():
        result, notes = units.converted(stored, variable, header, table.source, table.options)
        said += notes
        if result is not None:
            values[variable] = result
    if not values:
        raise InputError(
            f"{table.source} has no usable temperature, humidity or wind. Its columns are "
            f"{names.listed(table.headers, 25)}. Name one with --variable air_temperature=COLUMN. {' '.join(said)}",
            "variable",
        )
    return replace(series, values=values, notes=series.notes + said)


def _long(series: Series, found: dict[str, list[str]], label: str | None) -> Series:
    table, raw = series.table, {}
    for variable, headers in found.items():
        header = columns.only_one(variable, headers, table)
        raw[variable] = header, _numbers(series, header)
    if not raw and (value := table.find("value")):
        stored, unit = _numbers(series, value), table.find("unit", "units")
        if not label:
            said = table.columns[unit].cells if unit else []
            return _with(series, {_unnamed_variable(series): (f"{value} ({said[0]})" if said else value, stored)})
        kinds = table.columns[label].cells
        for variable in dict.fromkeys(filter(None, map(columns.variable_named, kinds))):
            kind = columns.only_one(variable, [k for k in kinds if columns.variable_named(k) == variable], table)
            rows = table.text(label) == kind
            raw[variable] = f"{kind} ({table.text(unit)[rows][0]})" if unit else kind, np.where(rows, stored, np.nan)
    return _with(series, raw)


def _wide(series: Series, headers: list[str], variable: str | None) -> Series:
    variable, count, table = variable or _unnamed_variable(series), len(headers), series.table
    stated = {units.stated_unit(variable, header, table.options) for header in headers if re.search(r"[(\[°]", header)}
    if len(stated := stated - {None}) > 1:
        raise InputError(f"The columns of {table.source} are in different units. Give all stations in one unit.")
    stored = np.concatenate([_numbers(series, header) for header in headers])
    stacked = replace(
        series,
        stations=[re.sub(r"\s*[(\[](°\s*[CF]|℃|deg ?[CF]|K|%|m/s|km/h)[)\]]$", "", header) for header in headers],
        station=np.repeat(np.arange(count), len(table)),
        written=np.tile(series.written, count),
        offsets=np.tile(series.offsets, count),
    )
    return _with(stacked, {variable: (f"the header ({stated.pop()})" if stated else "the header", stored)})


def _stamps(table: Table, when: list[str]) -> tuple[Times, Floats]:
    """A date, or year, month and day, with the time of day from the same or other columns."""
    if day := columns.date(table):
        written, offsets = table.dates(day)
    else:
        year, month, date = (table.numbers(header) for header in columns.calendar(table))
        cells, codes = np.unique(np.nan_to_num(year * 10_000 + month * 100 + date).astype(int), return_inverse=True)
        written, offsets = dates.parse([str(cell) for cell in cells], str)
        written, offsets = written[codes], offsets[codes]
        table.refuse(when[2], np.isnat(written) & np.isfinite(year + month + date), "That month has no such day.")
    known = written[~np.isnat(written)]
    if (known != known.astype("M8[D]")).any():
        return written, offsets
    hour = columns.clock(table) or names.find([header for header in when if header != day], *columns.HOUR_HEADERS)
    if not hour:
        return written, offsets
    column = table.columns[hour]
    packed = any(len(cell) > 2 and cell.isdigit() for cell in column.cells)  # 30 beside 1430 is half past midnight.
    read = [
        (dates.clock(cell.zfill(4) if packed else cell) if cell else None) or (np.nan,) * 2 for cell in column.cells
    ]
    seconds, offsets = np.array(read)[column.codes].T
    table.refuse(hour, np.isnan(seconds) & ~column.per_row(numbers.is_missing), "It must be a time, such as 14:00.")
    if minute := names.find(when, *columns.MINUTE_HEADERS):
        seconds = seconds + 60 * table.numbers(minute)
    return np.where(
        np.isnan(seconds), np.datetime64("NaT", "s"), written + np.nan_to_num(seconds).astype("m8[s]")
    ), offsets


def _unswapped(written: Times, source: str, notes: list[str]) -> Times:
    """Mend days that a spreadsheet has read month first: those that jump away, but follow on exactly once swapped."""
    gaps = np.diff(written)
    forward = gaps[gaps > np.timedelta64(0, "s")]
    if len(forward) < 3 or (step := np.median(forward)) >= _DAY:
        return written
    result = written.copy()
    for start, end in pairwise([*np.flatnonzero(abs(gaps) > _DAY) + 1, len(written)]):
        expected = result[start - 1] + step
        # The swap may have happened in another time zone, where the date was a day ahead or behind.
        days = [(expected + np.timedelta64(hours, "h")).item() for hours in (-12, 14)]
        jumps = [day.replace(month=day.day, day=day.month) - day for day in days if day.day <= 12]
        if (written[start] - expected).item() in jumps and np.ptp(written[start:end]) < _DAY:
            result[start:end] -= written[start] - expected
    if (moved := result != written).any():
        was, now = (str(times[moved][0].astype("M8[m]")).replace("T", " ") for times in (written, result))
        notes.append(
            f"Day and month were swapped in {moved.sum():,} rows of {source}: "
            f"{was} was read as {now}, which continues the series."
        )
    return result
