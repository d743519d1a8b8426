"""A first reading of dropped files: what each is, and either their problems or what was understood."""

from collections.abc import Sequence
from dataclasses import dataclass

from otc_dashboard.errors import InputError
from otc_dashboard.planning.importing import Given, exported_study
from otc_dashboard.planning.loading import Loading
from otc_dashboard.planning.store.archive import read_entry
from otc_dashboard.readers.kinds import Role
from otc_dashboard.readers.options import ReadOptions
from otc_dashboard.records import Progress
from otc_dashboard.views.blocks import Section, Text
from otc_dashboard.views.data import study_sections


@dataclass(frozen=True)
class Draft:
    """``roles`` has None for a file that could not be told. ``labels`` are the study's caveats."""

    roles: dict[str, Role | None]
    problems: Sequence[InputError] = ()
    name: str = ""
    sections: Sequence[Section] = ()
    labels: Sequence[str] = ()


def draft_of(files: Given, options: ReadOptions, progress: Progress) -> Draft:
    roles: dict[str, Role | None] = {}
    loading = Loading(options, lambda message: progress(0.5, message))
    try:
        if exported := exported_study(files):
            entry = read_entry(exported)
            return Draft({}, (), entry.name, [Section("An exported study", [Text(f"It holds {entry.summary}.")])])
        for done, (path, role) in enumerate(files):
            progress(0.4 * done / len(files), f"Looking at {path.name}")
            roles[path.name] = loading.add(path, role)
        study = loading.study()
        progress(0.8, "Looking over the climate")
        return Draft(roles, (), study.name, study_sections(study), study.labels)
    except InputError as error:
        return Draft(roles, getattr(error, "problems", [error]))
