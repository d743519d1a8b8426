"""Joining a table of people to zones by name."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from otc_dashboard.errors import InputError
from otc_dashboard.readers import names
from otc_dashboard.readers.options import ReadOptions
from otc_dashboard.readers.stats import other_figures
from otc_dashboard.readers.tables import Table, read_table
from otc_dashboard.records import Bools, Floats, Ints, Layer

_AGE_BAND = re.compile(r"(?:ages?|aged|a|y)? ?(under |lt ?)?(\d{1,3})(?: ?(?:to |bis )?(\d{1,3}))?( ?[a-z세 ]*)")
_FEWEST_MATCHES = 0.2
"""Of the zones or the rows, whichever are fewer. Fewer matches are chance, or names of another level."""
_RATE = re.compile(r"%|\b(share|rate|ratio|percent|pct|density|mean|median|average|avg|per|index|year)\b")


def join_people(zones: Layer, path: Path, options: ReadOptions) -> Layer:
    """The zones with the table's people and other figures. Rows that are parts of one zone are added up."""
    table = read_table(path, options)
    name = _best_name_column(table, zones)
    table = _without_subtotals(table, name).named_rows(name)
    people, used, notes = _people(table, name)
    owner = _owners(table, name, zones)
    joined = owner >= 0
    rows = np.bincount(owner[joined], minlength=len(zones.names))

    def by_zone(values: Floats, mean: bool = False) -> Floats:
        known = joined & np.isfinite(values)
        count = np.bincount(owner[known], minlength=len(rows))
        total = np.bincount(owner[known], values[known], len(rows))
        return np.where(count > 0, total / (np.maximum(count, 1) if mean else 1), np.nan)

    population = by_zone(people)
    ids, given = np.array(zones.ids, object), table.text(name)
    if rows.max() > 1:
        notes.append(f"{table.source} has several rows for a zone, which were added up by {name}.")
    lost, twins = np.nansum(people[~joined]), [zone for zone, count in Counter(zones.names).items() if count > 1]
    remarks = {
        f"Zones that are not in {table.source} are taken as empty": ids[rows == 0],
        f"Zones without a number in {table.source} are taken as empty": ids[(rows > 0) & np.isnan(population)],
        f"Names in {table.source} that match no zone ({lost:,.0f} people)": dict.fromkeys(given[~joined]),
        f"Zones that share a name were paired with the rows of {table.source} in order": twins,
    }
    notes += [f"{text}: {names.listed(which, 20)}." for text, which in remarks.items() if len(which)]
    figures = other_figures(table, {name, *used})
    columns = {h: by_zone(v, bool(_RATE.search(h.lower().replace("_", " ")))) for h, v in figures.items()}
    return replace(
        zones,
        population=np.nan_to_num(population),
        columns={**zones.columns, **columns},
        label="",
        notes=(*zones.notes, *table.notes, *notes),
    )


def _best_name_column(table: Table, zones: Layer) -> str:
    found = {
        h: int((names.match_names(zones.names, column.cells).rows >= 0).sum()) for h, column in table.columns.items()
    }
    chosen = table.find(table.options.name_column or "")
    best = (
        chosen if chosen and 2 * found[chosen] > max(found.values()) else max(found, key=lambda header: found[header])
    )
    if found[best] < _FEWEST_MATCHES * min(len(zones.names), len(table)):
        raise InputError(
            f"Too few names in {table.source} match a zone: {found[best]}. "
            f"The zones are {names.listed(zones.names, 4)}; the table has "
            f"{names.listed(table.columns[table.name_column()].cells, 4)}. "
            "Choose the zones' matching column with --name-column.",
            "name_column",
        )
    return best


def _without_subtotals(table: Table, name: str) -> Table:
    """Of a zone's rows, keep those that say "Total" in another column, if it has any: the others are its parts."""
    for header in table.headers:
        totals, zone = table.columns[header].per_row(names.is_total), table.columns[name].codes
        if header != name and totals.any():
            table = table.only(totals | ~np.isin(zone, zone[totals]))
    return table


def _owners(table: Table, name: str, zones: Layer) -> Ints:
    """The zone of each row, or -1."""
    given = table.text(name)
    repeated = {names.match_key(zone) for zone, count in Counter(zones.names).items() if count > 1}
    match = names.match_names(zones.names, list(given))
    owner = np.full(len(given), -1)
    owner[match.rows[match.rows >= 0]] = np.flatnonzero(match.rows >= 0)
    first = {names.match_key(given[row]): owner[row] for row in np.flatnonzero(owner >= 0)}
    first |= {names.match_key(label): index for index, label in enumerate(zones.ids) if label != zones.names[index]}
    extra = np.array([zone < 0 and names.match_key(text) in first for zone, text in zip(owner, given, strict=True)])
    shared = np.array([names.match_key(text) in repeated for text in given])
    table.refuse(name, extra & shared, "Several zones have that name. Give them distinct names in both files.")
    if extra.any():
        _check_parts(table, name, extra)
    owner[extra] = [first[names.match_key(text)] for text in given[extra]]
    return owner


def _check_parts(table: Table, name: str, extra: Bools) -> None:
    """Rows of one zone may be added up only if they are parts of it, not repeats or other years."""
    year = table.find("year", "time", "date", "period", "jahr", "jaar", "année", "año")
    if year and len(table.columns[year].cells) > 1:
        raise InputError(
            f"{table.source} counts people for {names.listed(table.columns[year].cells)}. Keep the rows of one {year}."
        )
    labels = [h for h in table.headers if h == name or not table.is_numeric(h) or not names.is_measure(h)]
    labels += filter(None, [table.find("age", "age group", "tract", "block")])
    parts = np.column_stack([table.columns[header].codes for header in labels])
    again = np.ones(len(table), bool)
    again[np.unique(parts, axis=0, return_index=True)[1]] = False
    table.refuse(name, again & extra, "An earlier row has the same name, and nothing tells them apart. Keep one.")


def age_bands(headers: Sequence[str]) -> list[str]:
    """The columns that are age bands, if they run from birth without a gap or an overlap."""
    bands = [(header, match) for header in headers if (match := _AGE_BAND.fullmatch(names.words(header)))]
    spans = sorted((0, int(m[2]) - 1, h) if m[1] or "<" in h else (int(m[2]), int(m[3] or m[2]), h) for h, m in bands)
    follows = all(low in (high, high + 1) and low > before for (before, high, _), (low, _, _) in pairwise(spans))
    return [header for *_, header in spans] if len(spans) > 1 and spans[0][0] == 0 and follows else []


def _people(table: Table, name: str) -> tuple[Floats, list[str], list[str]]:
    """Each row's people, the column that they are from if it is a single one, and notes."""
    others = [header for header in table.headers if header != name]
    figures = [header for header in others if names.is_measure(header) and table.is_numeric(header)]
    header = names.population_column(others, table.options.population_column, table.source)
    header = header or next(filter(names.is_total, figures), None)
    sexes = [table.find("male", "males", "men"), table.find("female", "females", "women")]
    parts = [header] if header else age_bands(others) or (list(filter(None, sexes)) if all(sexes) else figures)
    if not parts or (parts is figures and len(parts) > 1):
        raise InputError(
            f"{table.source} has no column named population. It has {names.listed(table.headers, 25)}. "
            "Choose one with --population-column.",
            "population_column",
        )
    counts = np.array([table.numbers(part, counts=True) for part in parts])
    for part, values in zip(parts, counts, strict=True):
        table.refuse(part, values < 0, "A number of people cannot be negative.")
    people = np.where(np.isnan(counts).all(axis=0), np.nan, np.nansum(counts, axis=0))
    if len(parts) > 1:
        return people, [], [f"People are the sum of {len(parts)} columns of {table.source}, {parts[0]} to {parts[-1]}."]
    return people, parts, [] if header else [f"People are from the column {parts[0]} of {table.source}."]
