"""Zarr stores of version 2 or 3, in a folder."""

import base64
import json
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import zarr
from numpy.typing import NDArray
from zarr.storage import LocalStore

from otc_dashboard.errors import InputError
from otc_dashboard.readers import limits
from otc_dashboard.readers.climate.sources import Box, File, Source, Variable, damaged, points_elsewhere
from otc_dashboard.records import fingerprint

_CODECS = (
    "adler32 astype bitround blosc bytes bz2 crc32 crc32c delta fixedscaleoffset fletcher32 gzip lz4 lzma quantize "
    "sharding_indexed shuffle transpose vlen-utf8 zlib zstd"
)
"""Codecs that only turn bytes into numbers or text. Others, such as pickle, can run code."""


@contextmanager
def _decoding(name: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception:  # each codec has errors of its own
        raise damaged(name, "Zarr") from None


def open_zarr(folder: Path, name: str) -> list[Source]:
    folder = folder.resolve()
    files = _files(folder, name)
    with _decoding(name), warnings.catch_warnings(action="ignore"):
        arrays = [inner for inner in sorted(folder.iterdir()) if _is_array(inner, name)]
        # Consolidated metadata is not read: it could say other things than the files that were checked.
        attrs = dict(zarr.open_group(LocalStore(folder, read_only=True), mode="r", use_consolidated=False).attrs)
        variables = {inner.name: _variable(inner, name) for inner in arrays}
    digest = fingerprint(*((file.path.relative_to(folder).as_posix(), file.digest) for file in files))
    return [Source(name, attrs, variables, digest)]


def _files(folder: Path, name: str) -> list[File]:
    paths = []
    for path in folder.rglob("*"):
        if path.is_symlink() or not (path.is_dir() or path.is_file()):
            raise points_elsewhere(name)
        if path.is_file():
            paths.append(path)
            limits.check_count(len(paths), limits.MEMBERS, "files or more", name, "Save it with larger chunks.")
    limits.check_size(sum(path.stat().st_size for path in paths), limits.FILE_BYTES, name)
    return [File.at(path) for path in sorted(paths)]


def _is_array(folder: Path, name: str) -> bool:
    """Whether a folder is an array, all of whose codecs are safe."""
    described = [json.loads(path.read_bytes()) for path in (folder / ".zarray", folder / "zarr.json") if path.is_file()]
    for metadata in described:
        if metadata.get("storage_transformers"):
            raise points_elsewhere(name)
        for codec in _codecs([metadata.get(key) for key in ("compressor", "filters", "codecs")]):
            if codec.removeprefix("numcodecs.") not in _CODECS.split():
                raise InputError(
                    f"{folder.name} in {name} uses the codec {codec[:40]!r}, which is not read because it could run "
                    "code. Save the store with a usual one, such as zstd or blosc."
                )
    return any("shape" in metadata for metadata in described)


def _codecs(node: Any) -> Iterator[str]:
    if isinstance(node, dict):
        yield from (str(node[key]) for key in ("id", "name") if key in node)
        yield from _codecs([value for value in node.values() if not isinstance(value, str)])
    elif isinstance(node, list):
        for inner in node:
            yield from [inner] if isinstance(inner, str) else _codecs(inner)


def _variable(folder: Path, store: str) -> Variable:
    array = zarr.open_array(LocalStore(folder, read_only=True), mode="r")
    attrs: dict[str, Any] = dict(array.attrs)
    dims = attrs.get("_ARRAY_DIMENSIONS") or getattr(array.metadata, "dimension_names", None)
    if array.metadata.zarr_format == 2 and array.metadata.fill_value is not None:
        attrs["_FillValue"] = array.metadata.fill_value
    elif isinstance(attrs.get("_FillValue"), str) and array.dtype.kind == "f":
        (attrs["_FillValue"],) = struct.unpack("<d", base64.b64decode(attrs["_FillValue"]))
    if isinstance(attrs.get("_CRS"), dict):
        attrs["crs_wkt"] = attrs["_CRS"].get("wkt")
    names = tuple(map(str, dims)) if dims and len(dims) == array.ndim else tuple(f"dim_{n}" for n in range(array.ndim))
    return Variable(folder.name, names, array.shape, attrs, _Array(array, folder, store), array.chunks)


@dataclass(frozen=True, eq=False)
class _Array:
    array: Any
    folder: Path
    store: str

    def __call__(self, box: Box) -> NDArray[Any]:
        if not self.folder.is_dir():  # zarr would fill in the missing chunks
            raise InputError(f"{self.store} has been removed since it was opened. Open it again.")
        with _decoding(self.store):
            return np.asarray(self.array[box or ...])
