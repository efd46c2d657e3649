"""Writing submissions, and building and running them as the arena does."""

import functools
import io
import shutil
import subprocess
import zipfile
from contextlib import ExitStack

import pytest
import trio

from arena.building.build import build
from arena.building.cache import open_cache
from arena.errors import ArenaError
from arena.processes.launch import Confinement
from arena.processes.system.sandbox import require_sandbox
from arena.submissions.discovery import find_each


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def zipped(files):
    return write_zip(io.BytesIO(), files).getvalue()


def write_zip(path, files, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


# Closed after each test: what was built can be started until then.
open_caches = ExitStack()


def launch_of(path, **confinement):
    """As a run of its own would start it."""
    [hand_in] = find_each([str(path)])
    return trio.run(build, hand_in, Confinement(**confinement), open_caches.enter_context(open_cache()))


def run(launch, stdin=""):
    return subprocess.run(
        launch.command, cwd=launch.cwd, env=launch.env, input=stdin, capture_output=True, encoding="utf-8"
    )


def output_of(path, **confinement):
    finished = run(launch_of(path, **confinement))
    assert finished.returncode == 0, finished.stderr
    return finished.stdout.strip()


def need(*programs):
    for program in programs:
        if shutil.which(program) is None:
            pytest.skip(f"needs {program}, which is not on PATH")


@functools.cache
def sandbox_problem():
    try:
        require_sandbox()
    except ArenaError as error:
        return str(error)
    return None


def need_sandbox():
    if problem := sandbox_problem():
        pytest.skip(problem)
