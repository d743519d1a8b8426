"""Reading a stored variable: the chunks that a slice touches, unpacked to float32 in the product's units."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from otc_dashboard.errors import InputError
from otc_dashboard.readers.climate.sources import Reader, Variable
from otc_dashboard.records import Floats

_SLAB_VALUES = 8_000_000
_UNDECLARED_FILLS = (-99999, -32768, -32767, -9999.9, -9999, -999.9, -999, -99.9, 9999, 32767, 65535, 99999)


@dataclass(frozen=True, eq=False)
class Unpacking:
    """From stored numbers to values from ``low`` to ``high``. ``complaint`` has a place for an impossible value."""

    attrs: Mapping[str, Any]
    factor: float
    offset: float
    low: float
    high: float
    complaint: tuple[str, str]

    def __call__(self, raw: NDArray[Any]) -> Floats:
        if raw.dtype.kind not in "iuf":
            raise InputError(
                f"{self.complaint[0]} text, where numbers are needed. Choose another variable.", "variable"
            )
        scale, shift = self.attrs["scale_factor"], self.attrs["add_offset"]
        unsigned = raw.dtype.kind == "i" and str(self.attrs.get("_Unsigned")).lower() == "true"
        numbers = raw.view(raw.dtype.str.replace("i", "u")) if unsigned else raw
        with np.errstate(over="ignore", invalid="ignore"):
            values = np.multiply(numbers, np.float32(scale * self.factor), dtype=np.float32, order="C")
            if offset := shift * self.factor + self.offset:
                values += np.float32(offset)
            self._mask_declared(values, raw, numbers, scale, shift)
            if np.fmin.reduce(values, None) < self.low or np.fmax.reduce(values, None) > self.high:
                wrong = (values < self.low) | (values > self.high)
                self._check_fills(numbers[wrong], scale, shift)
                values[wrong] = np.nan
        return values

    def _mask_declared(
        self, values: Floats, raw: NDArray[Any], numbers: NDArray[Any], scale: float, shift: float
    ) -> None:
        fills = {fill for name in ("_FillValue", "missing_value") for fill in self._numbers(name)}
        for fill in fills:
            values[raw == fill] = np.nan
        valid = self._numbers("valid_range")
        for bounds, beyond in (
            (valid[:1] or self._numbers("valid_min"), np.less),
            (valid[1:] or self._numbers("valid_max"), np.greater),
        ):
            for bound in bounds:
                if numbers.dtype != raw.dtype and bound < 0:
                    bound += 256**raw.itemsize
                unpacked = isinstance(bound, float) and raw.dtype.kind != "f"
                values[beyond(numbers * scale + shift if unpacked else numbers, bound)] = np.nan

    def _numbers(self, attribute: str) -> list[float]:
        given = np.ravel(self.attrs.get(attribute, ()))
        return given[np.isfinite(given)].tolist() if given.dtype.kind in "iuf" else []

    def _check_fills(self, numbers: NDArray[Any], scale: float, shift: float) -> None:
        """Values out of range must be the usual marks for no data, of which 0 K is one."""
        stated = numbers.astype(float) * scale + shift
        fill = np.isin(numbers.astype(np.float32), np.array(_UNDECLARED_FILLS, np.float32)) | (np.abs(stated) > 1e14)
        fill |= (stated == 0) & (self.offset < 0)
        if not fill.all():
            raise InputError(f"{self.complaint[0]} {stated[~fill][0]:,.6g} {self.complaint[1]}", "unit")


@dataclass(frozen=True, eq=False)
class Stored:
    """A variable as (steps, rows, columns).

    ``axes`` are the places of those three among its dimensions, with None for a time that it lacks. ``fixed`` is the
    index along every other dimension. ``flipped`` says whether rows and columns are stored in descending order.
    """

    read: Reader
    shape: tuple[int, ...]
    chunks: tuple[int, ...] | None
    axes: tuple[int | None, int, int]
    fixed: Mapping[int, int]
    flipped: tuple[bool, bool]
    unpack: Unpacking

    def __call__(self, steps: slice, rows: slice, columns: slice) -> Floats:
        wanted = []
        for axis, part, flipped in zip(self.axes, (steps, rows, columns), (False, *self.flipped), strict=True):
            stored = range(1 if axis is None else self.shape[axis])
            wanted.append((stored[::-1] if flipped else stored)[part])
        if not all(wanted):
            return np.empty([len(part) for part in wanted], np.float32)
        spans = {axis: (index, index + 1) for axis, index in self.fixed.items()}
        for axis, run in zip(self.axes, wanted, strict=True):
            if axis is not None:
                spans[axis] = min(run[0], run[-1]), max(run[0], run[-1]) + 1
        raw = self._box([spans[axis] for axis in range(len(self.shape))])
        raw = raw.transpose(*self.fixed, *(axis for axis in self.axes if axis is not None))
        raw = raw.reshape(-1, *raw.shape[-2:])
        return self.unpack(raw[tuple(slice(None, None, run.step) for run in wanted)])

    def _box(self, spans: list[tuple[int, int]]) -> NDArray[Any]:
        """Where chunks are long in time, keep slabs of whole chunks, or each block would decompress them anew."""
        time = self.axes[0]
        if self.chunks is None or time is None or self.chunks[time] == 1:
            return self.read(tuple(slice(*span) for span in spans))
        slab = [
            (start // chunk * chunk, min(-(-stop // chunk) * chunk, length))
            for (start, stop), chunk, length in zip(spans, self.chunks, self.shape, strict=True)
        ]
        step_values = int(np.prod([stop - start for axis, (start, stop) in enumerate(slab) if axis != time]))
        length = min(self.chunks[time], _SLAB_VALUES // step_values)
        first, last = spans[time]
        if length < last - first:
            return self.read(tuple(slice(*span) for span in spans))
        pieces = []
        for start in range(first // length * length, last, length):
            slab[time] = start, min(start + length, self.shape[time])
            inner = (slice(max(low - at, 0), high - at) for (low, high), (at, _) in zip(spans, slab, strict=True))
            pieces.append(_slab(self.read, tuple(slab))[tuple(inner)])
        return pieces[0] if len(pieces) == 1 else np.concatenate(pieces, time)


@lru_cache(maxsize=10)
def _slab(read: Reader, spans: tuple[tuple[int, int], ...]) -> NDArray[Any]:
    return read(tuple(slice(*span) for span in spans))


def packing(variable: Variable) -> dict[str, Any]:
    """The attributes that say how a variable is packed."""
    names = "_FillValue missing_value _Unsigned valid_range valid_min valid_max"
    scaling = {"scale_factor": variable.number("scale_factor", 1), "add_offset": variable.number("add_offset", 0)}
    return scaling | {name: variable.attrs[name] for name in names.split() if name in variable.attrs}
