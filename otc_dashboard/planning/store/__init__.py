"""Studies kept on disk by name. Each is one archive, so it is there whole or not at all."""

import time
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from otc_dashboard.errors import InputError
from otc_dashboard.files import home, replacing, write_whole
from otc_dashboard.planning.store import archive
from otc_dashboard.planning.store.archive import Entry
from otc_dashboard.planning.store.cubes import ShareDone, stamp_of
from otc_dashboard.planning.study import Study
from otc_dashboard.records import fingerprint
from otc_dashboard.wording import listed

LONGEST_NAME = 120
_ABANDONED = 3600  # seconds after which a half-written archive is known to be of a killed import


def _tidy(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split())


def _path(name: str) -> Path:
    return home("studies") / f"{fingerprint(_tidy(name))}.zip"


def _entries() -> dict[Path, Entry]:
    found = {}
    for path in home("studies").glob("[!.]*.zip"):
        try:
            found[path] = archive.read_entry(path)
        except InputError:
            found[path] = Entry(f"Unreadable study {path.stem[:8]}", "", "", "Damaged. Delete it and import it again.")
    return found


def entries() -> list[Entry]:
    """The stored studies, in the order of their names."""
    return sorted(_entries().values(), key=lambda entry: entry.name.casefold())


def path_of(name: str) -> Path:
    """The archive of a stored study."""
    if (path := _path(name)).exists():
        return path
    known = {entry.name: path for path, entry in _entries().items()}
    typed = name.replace("_", " ").casefold()  # A study is titled after its file: old_town.gpkg gives "Old town".
    alike = [path for title, path in known.items() if title.replace("_", " ").casefold() == typed]
    if len(alike) == 1:
        return alike[0]
    others = f"The stored ones are {listed(sorted(known), 12)}." if known else "None is stored yet."
    raise InputError(f"There is no study named {name[:LONGEST_NAME]!r}. {others}")


def open_study(name: str) -> Study:
    """A stored study. It is read once, and again when it has been replaced."""
    path = path_of(name)
    return _opened(path, stamp_of(path.stat()), name)


@lru_cache(maxsize=8)
def _opened(path: Path, _stamp: object, name: str) -> Study:
    return archive.read_study(path, f"The study {name!r}")


def free_name(name: str, overwrite: bool = False) -> str:
    """The name as it would be stored, if it can be used."""
    name = _tidy(name)
    if not 0 < len(name) <= LONGEST_NAME:
        raise InputError(f"A study needs a name of 1 to {LONGEST_NAME} characters, not {len(name):,}.", "name")
    if _path(name).exists() and not overwrite:
        raise InputError(f"There is already a study named {name!r}. Choose another name, or delete that one.", "name")
    return name


@contextmanager
def _storing(name: str, overwrite: bool) -> Iterator[Path]:
    for part in home("studies").glob(".part-*"):
        with suppress(OSError):
            if time.time() - part.stat().st_mtime > _ABANDONED:
                part.unlink()
    try:
        with replacing(_path(name)) as scratch:
            yield scratch
            free_name(name, overwrite)  # Someone else may have taken it meanwhile.
    except OSError as error:
        raise InputError(f"The study {name!r} cannot be stored: {error.strerror}. Nothing was changed.") from None


def save_study(study: Study, overwrite: bool = False, progress: ShareDone | None = None) -> str:
    """Store a study with all its data, so that its files are no longer needed. Gives the name that opens it."""
    name = free_name(study.name, overwrite)
    with _storing(name, overwrite) as scratch:
        archive.write_study(replace(study, name=name), scratch, progress)
    return name


def import_study(path: Path, name: str | None = None, overwrite: bool = False) -> str:
    """Check and store an exported study, under its own name unless another is given."""
    name = free_name(archive.read_entry(path).name if name is None else name, overwrite)
    with _storing(name, overwrite) as scratch:
        archive.copy_study(path, scratch, name)
    return name


def export_study(name: str, path: Path) -> None:
    write_whole(path, path_of(name))


def delete_study(name: str) -> None:
    path_of(name).unlink(missing_ok=True)
