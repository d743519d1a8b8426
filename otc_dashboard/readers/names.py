"""Comparing the names of zones, stations and columns as people write them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from otc_dashboard import wording
from otc_dashboard.errors import InputError
from otc_dashboard.records import Ints

_TOTAL = re.compile(
    r"(grand|sub)?(total|totals|totaal|totale|gesamt|insgesamt|summe|sum|all|overall|합계|소계|총계|계|合计|合計)"
    r"(zones|areas|districts|population|general)?"
)
_PEOPLE = (
    "population|popn?|popu(l|la|lat|lati|latio)?|people|residents?|inhabitants?|persons|einwohner(zahl)?|ewz|bevolkerung|(aantal)?inwoners|bevolking"
    "|habitant(e?s)|poblacion|populacao|popolazione|abitanti|총?인구수?|人口"
)
_POPULATION = re.compile(
    rf"(total|tot|resident|usual|estimated|est|\d{{4}})*({_PEOPLE})(total|tot|count|est|\d{{2,4}})*"
)
_IDENTIFIER = re.compile(r"(^| )([fog]?id|objectid|geoid\d*|uid|code|cd|c|no|nr|num|number|key|index|fips|zip)( \d+)?$")
_NOT_A_MEASURE = re.compile(r"shape|^st (area|length)|perimeter|^[xy]( |$)|^(lat|lon|lng|latitude|longitude)$| upd ")


def words(text: str) -> str:
    """Lower-case words without accents or punctuation: "Wind_Speed (m/s)" gives "wind speed m s"."""
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    return " ".join(re.sub(r"[\W_]", " ", unicodedata.normalize("NFC", plain).casefold()).split())


def fold(text: str) -> str:
    """What is left of a name when letter case, accents, spaces and punctuation do not count."""
    return words(text).replace(" ", "") or text.strip()


def listed(names: Iterable[object], most: int = 8) -> str:
    """The first few names, for a message."""
    return wording.listed([str(name)[:60] for name in names], most)


def find(headers: Iterable[str], *aliases: str) -> str | None:
    """The header that is the earliest of ``aliases``, with or without a remark in brackets."""
    headers = list(headers)
    known = {fold(re.sub(r"[(\[].*", "", header)): header for header in reversed(headers)}
    known |= {fold(header): header for header in reversed(headers)}
    exact = set(headers)
    return next((alias if alias in exact else known[fold(alias)] for alias in aliases if fold(alias) in known), None)


def require(headers: Iterable[str], *aliases: str, source: str, option: str | None = None) -> str:
    headers = list(headers)
    found = find(headers, *aliases)
    if found is None:
        raise InputError(f"{source} has no column named {aliases[0]!r}. It has {listed(headers, 25)}.", option)
    return found


def is_total(name: str) -> bool:
    return bool(_TOTAL.fullmatch(fold(name)))


def is_identifier(header: str) -> bool:
    return bool(_IDENTIFIER.search(words(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header))))


def is_measure(header: str) -> bool:
    """Whether numbers under this header say something about a zone, unlike its code, outline or position."""
    return not (is_identifier(header) or _NOT_A_MEASURE.search(words(header)))


def population_columns(headers: Iterable[str]) -> list[str]:
    return [header for header in headers if _POPULATION.fullmatch(fold(re.sub(r"\((persons|명)\)", "", header)))]


def population_column(headers: Sequence[str], chosen: str | None, source: str) -> str | None:
    """The column that counts people. Several, such as one a census, are asked about."""
    if chosen:
        return require(headers, chosen, source=source, option="population_column")
    found = population_columns(headers)
    plain = [header for header in found if fold(header) in ("population", "totalpopulation")]
    if len(plain or found) > 1:
        raise InputError(
            f"{source} has several columns of people: {listed(found)}. Choose one with --population-column.",
            "population_column",
        )
    return next(iter(plain or found), None)


@dataclass(frozen=True, eq=False)
class Match:
    """``rows[i]`` is the place in ``given`` of ``wanted[i]``, or -1. The rest are the names left over on each side."""

    rows: Ints
    missing: tuple[str, ...]
    unused: tuple[str, ...]


def match_key(name: str) -> str:
    """Spaces count only between digits, so that 1-11 and 11-1 stay apart."""
    return re.sub(r"(?<!\d) | (?!\d)|^0+(?=\d+$)", "", words(name)) or name


def match_names(wanted: Sequence[str], given: Sequence[str]) -> Match:
    """Pair names that are equal, and then those that differ only in case, spaces, accents or leading zeros.

    Repeats of a name are paired in their order.
    """
    rows = np.full(len(wanted), -1)
    for key in (str, match_key):
        taken, free = set(rows.tolist()), defaultdict(list)
        for row in reversed(range(len(given))):
            if row not in taken:
                free[key(given[row])].append(row)
        for index in np.flatnonzero(rows < 0).tolist():
            if candidates := free.get(key(wanted[index])):
                rows[index] = candidates.pop()
    return Match(
        rows,
        tuple(name for name, row in zip(wanted, rows, strict=True) if row < 0),
        tuple(given[row] for row in np.setdiff1d(np.arange(len(given)), rows).tolist()),
    )
