"""Numbers and lists as people say them."""

import math
import re
from collections.abc import Sequence
from datetime import date

_SIZES = ((1e12, "trillion", "T"), (1e9, "billion", "B"), (1e6, "million", "M"))


def rounded(value: float, figures: int = 3) -> str:
    """A number to so many significant figures, with thousands marks and no exponent."""
    if value == 0 or not math.isfinite(value):
        return "0" if value == 0 else "–"
    places = figures - 1 - math.floor(math.log10(abs(value)))
    text = f"{round(value, places):,.{max(places, 0)}f}"
    return (text.rstrip("0").rstrip(".") if "." in text else text).replace("-", "−")


def fixed(value: float | None, digits: int) -> str:
    """A number to so many decimals; a dash where there is none."""
    if value is None or not math.isfinite(value):
        return "–"
    return f"{round(value, digits) + 0.0:,.{digits}f}".replace("-", "−")


def large(value: float, figures: int = 3) -> str:
    """56_000_000 is "56 million"."""
    value = float(f"{value:.{figures}g}")
    size, word, _ = next((entry for entry in _SIZES if abs(value) >= entry[0]), (1.0, "", ""))
    return f"{rounded(value / size, figures)} {word}".strip()


def compact(value: float) -> str:
    """56_000_000 is "56M", for axes and legends."""
    value = float(f"{value:.3g}")
    size, _, letter = next((entry for entry in (*_SIZES, (1e3, "", "k")) if abs(value) >= entry[0]), (1.0, "", ""))
    return f"{rounded(value / size)}{letter}"


def money(value: float, currency: str, figures: int = 3) -> str:
    gap = " " if currency[-1:].isalpha() else ""
    return f"{'−' if value < 0 else ''}{currency}{gap}{large(abs(value), figures)}"


def degrees(value: float) -> str:
    """A change of temperature, to as many decimals as its size calls for."""
    if 0 < value < 0.0005:
        return "under 0.001 °C"
    return f"{fixed(value, 0 if value == 0 else 3 if abs(value) < 0.0995 else 2)} °C"


def percent(share: float) -> str:
    return f"{fixed(100 * share, 1 if 0 < abs(share) < 0.01 or 0.99 < share < 0.9995 else 0)} %"


def unbroken(text: str) -> str:
    """For a page: no line ends between a number and its unit."""
    return re.sub(r"(?<=\d) (?=°C|%|m²|km²)", "\N{NO-BREAK SPACE}", text)


def period(first: date, last: date) -> str:
    """Such as "1 to 30 Apr 2016", with no month or year said twice."""
    start, end = ([str(day.day), f"{day:%b}", str(day.year)] for day in (first, last))
    differing = max((place + 1 for place in range(3) if start[place] != end[place]), default=0)
    return " ".join([*start[:differing], "to", *end] if differing else end)


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(items: Sequence[str], most: int = 5) -> str:
    """ "A, B and C", or "A, B and 7 more"."""
    shown = [*items[:most], f"{len(items) - most:,} more"] if len(items) > most + 1 else list(items)
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
