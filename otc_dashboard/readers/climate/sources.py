"""What every format is opened into: named arrays with dimensions and CF attributes."""

import hashlib
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Self

import numpy as np
import xxhash
from numpy.typing import NDArray

from otc_dashboard.errors import InputError
from otc_dashboard.readers import limits

MAX_CELLS = 25_000_000
MAX_STEPS = 2_000_000
MAX_VALUES = 20_000_000_000
"""Cells times steps, of one variable."""
MAX_CHUNK_BYTES = 2**30

Box = tuple[slice, ...]
Reader = Callable[[Box], NDArray[Any]]


@dataclass(frozen=True)
class File:
    """A file as it was when it was opened."""

    path: Path
    size: int
    modified: int
    digest: str

    @classmethod
    def at(cls, path: Path) -> Self:
        path, status = path.resolve(), path.stat()
        return cls(
            path,
            status.st_size,
            status.st_mtime_ns,
            _digest(path, status.st_size, status.st_ctime_ns, status.st_mtime_ns),
        )

    def unchanged(self) -> Path:
        status = self.path.stat() if self.path.exists() else None
        if not status or (status.st_size, status.st_mtime_ns) != (self.size, self.modified):
            raise InputError(f"{self.path.name} has been changed or removed since it was opened. Open it again.")
        return self.path


@lru_cache(maxsize=4096)
def _digest(path: Path, *_state: int) -> str:
    """Of every byte, at several gigabytes a second, and once for each state of the file."""
    with path.open("rb") as content:
        return hashlib.file_digest(content, xxhash.xxh3_128).hexdigest()


@dataclass(frozen=True, eq=False)
class Variable:
    """``read`` gives the stored values in a box, still packed. It can be pickled and hashed."""

    name: str
    dims: tuple[str, ...]
    shape: tuple[int, ...]
    attrs: Mapping[str, Any]
    read: Reader
    chunks: tuple[int, ...] | None = None

    @classmethod
    def holding(cls, name: str, dims: tuple[str, ...], values: NDArray[Any], **attrs: Any) -> Self:
        return cls(name, dims, values.shape, attrs, values.__getitem__)

    def text(self, attribute: str) -> str:
        return str(self.attrs.get(attribute, "")).strip()

    def number(self, attribute: str, default: float) -> float:
        try:
            return float(np.asarray(self.attrs.get(attribute, default)).item())
        except (TypeError, ValueError):
            raise InputError(f"The {attribute} of {self.name} must be one number. Correct it in the file.") from None

    @cached_property
    def marks(self) -> frozenset[str]:
        """Its name and what its attributes call it, in lower case."""
        return frozenset(text.lower() for text in (self.name, *map(self.text, ("standard_name", "units", "axis"))))

    def values(self, box: Box | None = None) -> NDArray[Any]:
        """The unpacked values of a coordinate."""
        if max(math.prod(self.chunks or ()), 0 if box else math.prod(self.shape)) > 4 * MAX_CELLS:
            raise InputError(f"The coordinate {self.name} is too large to read. Cut the file to your city.")
        values = np.asarray(self.read(box or tuple(slice(0, length) for length in self.shape)))
        if "scale_factor" in self.attrs or "add_offset" in self.attrs:
            return values * self.number("scale_factor", 1) + self.number("add_offset", 0)
        return values


@dataclass(frozen=True, eq=False)
class Source:
    """One file, or one of the unlike parts of a file. ``digest`` changes with its content."""

    name: str
    attrs: Mapping[str, Any]
    variables: Mapping[str, Variable]
    digest: str
    notes: tuple[str, ...] = ()

    def text(self, attribute: str) -> str:
        return str(self.attrs.get(attribute, "")).strip()

    def coordinates(self, variable: Variable) -> list[Variable]:
        """The variables that may place one: those over fewer of its dimensions or all, its declared ones first."""
        declared = [*variable.dims, *variable.text("coordinates").split()]
        dims = set(variable.dims)
        within = [v for v in self.variables.values() if dims.issuperset(v.dims) and v is not variable]
        return sorted(within, key=lambda other: other.name not in declared)


def check_size(source: Source, variable: Variable, steps: int, cells: int) -> None:
    """Refuse a variable that is empty or past the limits, before any of it is read."""
    if 0 in variable.shape:
        raise InputError(f"{variable.name} in {source.name} holds no values. Export the file again.")
    for count, limit, what in (
        (cells, MAX_CELLS, "cells"),
        (steps, MAX_STEPS, "time steps"),
        (cells * steps, MAX_VALUES, "values"),
        (math.prod(variable.chunks or ()) * 4, MAX_CHUNK_BYTES, "bytes in one chunk"),
    ):
        limits.check_count(count, limit, what, f"{variable.name} in {source.name}", "Cut it to your city and season.")


def damaged(name: str, kind: str) -> InputError:
    return InputError(f"{name} cannot be read as {kind}: it is damaged or cut short. Download or export it again.")


def points_elsewhere(name: str) -> InputError:
    return InputError(f"{name} refers to data in other files, which are never opened. Save a copy that holds its data.")
