"""Small files, such as a table of amounts, that reach the server inside a callback."""

import base64
import binascii
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

import dash_mantine_components as dmc
from dash import dcc

from otc_dashboard.errors import InputError


def upload_button(id: str, label: str, accept: str) -> dcc.Upload:
    """``assets/00_base.js`` refuses a file that is too large before the browser reads it."""
    return dcc.Upload(dmc.Button(label, size="xs", variant="default"), id=id, accept=accept, className="small-file")


def content_of(upload: str) -> bytes:
    try:
        return base64.b64decode(upload.partition(",")[2])
    except binascii.Error:
        raise InputError("The file did not arrive whole. Choose it again.") from None


@contextmanager
def as_file(upload: str, name: str) -> Iterator[Path]:
    """The upload on disk, for a reader, under a harmless form of its own name."""
    stem = "".join(letter if letter.isalnum() or letter in " ._-" else "_" for letter in PurePosixPath(name).name)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / (stem[-60:].strip(". ") or "table.csv")
        path.write_bytes(content_of(upload))
        yield path
