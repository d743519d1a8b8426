"""Long work in a process of its own, so that it can be cancelled and never holds up a slider.

A job is a private folder with a secret name. Any of a server's workers can follow it there.
"""

import json
import os
import pickle
import re
import secrets
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from otc_dashboard.errors import InputError
from otc_dashboard.files import home, write_whole
from otc_dashboard.web.store import attach_store

_KEPT = 24 * 3600  # seconds
_SILENCE = 60  # seconds without a sign of life, after which a job counts as lost
_BEAT = 0.25
_AT_ONCE = threading.BoundedSemaphore(max(1, (os.cpu_count() or 2) - 1) + 1)


@dataclass(frozen=True)
class Status:
    state: Literal["running", "done", "failed", "cancelled"]
    fraction: float = 0.0
    message: str = ""


def _folder(job: str) -> Path:
    if not re.fullmatch(r"[0-9a-f]{32}", job):
        raise InputError("There is no such job.")
    return home("jobs") / job


def _report(folder: Path, state: str, fraction: float = 0.0, message: str = "") -> None:
    write_whole(folder / "status", json.dumps([state, fraction, message]).encode())


def start(work: Callable[..., Any], *args: Any) -> str:
    """Run ``work(*args, progress=...)`` and give the job's id. ``work``, its arguments and its result are pickled.

    ``progress(fraction, message="")`` says how far it is.
    """
    for old in home("jobs").iterdir():
        with suppress(OSError):  # another worker may be clearing it too
            if time.time() - old.stat().st_mtime > _KEPT:
                shutil.rmtree(old)
    folder = _folder(job := secrets.token_hex(16))
    folder.mkdir(mode=0o700)
    write_whole(folder / "work", pickle.dumps((work, args)))
    _report(folder, "running", 0, "Starting")
    threading.Thread(target=_watch, args=(folder,), daemon=True).start()
    return job


def _watch(folder: Path) -> None:
    """Wait for a free place, run the job and keep its sign of life."""

    def wanted() -> bool:
        os.utime(folder)
        return not (folder / "cancel").exists()

    while not _AT_ONCE.acquire(timeout=_BEAT):
        _report(folder, "running", 0, "Waiting for other work to finish")
        if not wanted():
            return
    try:
        environment = {**os.environ, "PYTHONPATH": os.pathsep.join(path or "." for path in sys.path)}
        command = [sys.executable, "-m", __name__, str(folder)]
        with subprocess.Popen(command, stdin=subprocess.PIPE, env=environment, start_new_session=True) as process:
            while process.poll() is None and wanted():
                time.sleep(_BEAT)
            process.kill()
        if status(folder.name).state == "running":
            _report(folder, "failed", 0, "The work stopped unexpectedly. The server's log has the details.")
    finally:
        _AT_ONCE.release()


def status(job: str) -> Status:
    folder = _folder(job)
    if (folder / "cancel").exists():
        return Status("cancelled", 0, "Cancelled.")
    try:
        found = Status(*json.loads((folder / "status").read_bytes()))
    except OSError:
        return Status("failed", 0, "The result is no longer kept. Run it again.")
    if found.state == "running" and time.time() - folder.stat().st_mtime > _SILENCE:
        return Status("failed", 0, "The server stopped while this was running. Run it again.")
    return found


def cancel(job: str) -> None:
    if status(job).state == "running":
        (_folder(job) / "cancel").touch()


def result(job: str) -> Any:
    """What a finished job returned. An ``InputError`` that it raised is raised again here."""
    try:
        outcome = pickle.loads((_folder(job) / "result").read_bytes())
    except OSError:
        raise InputError(status(job).message) from None
    if isinstance(outcome, InputError):
        raise outcome
    return outcome


def _work(folder: Path) -> None:
    last = 0.0

    def end_with_server() -> None:
        os.read(0, 1)
        os._exit(1)

    def progress(fraction: float, message: str = "") -> None:
        nonlocal last
        if time.monotonic() - last > _BEAT:
            last = time.monotonic()
            _report(folder, "running", float(fraction), message)

    threading.Thread(target=end_with_server, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(10)
    attach_store()
    work, args = pickle.loads((folder / "work").read_bytes())
    try:
        write_whole(folder / "result", pickle.dumps(work(*args, progress=progress)))
        _report(folder, "done", 1)
    except InputError as error:
        write_whole(folder / "result", pickle.dumps(error))
        _report(folder, "failed", 0, str(error))


if __name__ == "__main__":
    _work(Path(sys.argv[1]))
