"""The Python that a bot runs on, its own environment, and its way to `arena.sdk`."""

import os
import re
import sys
from dataclasses import replace
from pathlib import Path

import trio

from arena.building.build_step import run_build_step
from arena.building.cache import cached, content_key
from arena.building.copies import copy_mended
from arena.building.launching import Launcher
from arena.building.toolchains import Tool, require_tool
from arena.submissions.files import source_text
from arena.submissions.submission import Submission

PACKAGE = Path(__file__).resolve().parent.parent

_REQUIREMENTS = "requirements.txt"
_WHEELS = "wheels"
# A line that makes pip read other files of the bot: an option, or a path rather than a name or an address.
_LOCAL_REQUIREMENT = re.compile(r"^\s*[-.]|^[^#:\n]*/|file:|\.whl\b|\.tar\.gz\b|\0", re.MULTILINE)


def interpreter_for(submission: Submission) -> Tool:
    chosen = submission.manifest.python
    if chosen is None:
        return require_tool(sys.executable)
    if "/" in chosen:
        chosen = os.path.normpath(submission.folder / os.path.expanduser(chosen))
    return require_tool(chosen)


async def sdk_folder() -> Path:
    """A folder for PYTHONPATH that holds the arena's package and none of the packages installed beside it."""

    async def link(folder: Path) -> None:
        await trio.Path(folder, "arena").symlink_to(PACKAGE)

    return await cached("sdk", await content_key({}, PACKAGE), link)


async def with_requirements(launcher: Launcher) -> Launcher:
    """The launcher, switched to an environment with the bot's `requirements.txt` installed if it has one."""
    files = launcher.submission.files
    if _REQUIREMENTS not in files:
        return launcher
    if not _LOCAL_REQUIREMENT.search(source_text(files[_REQUIREMENTS])):
        # The environment then outlives changes to the bot's code.
        files = {
            name: file for name, file in files.items() if name.partition("/")[0] in (_REQUIREMENTS, _WHEELS)
        }
    install = [
        "-I",
        "-m",
        "pip",
        "install",
        "--no-input",
        "--disable-pip-version-check",
        "-qr",
        _REQUIREMENTS,
    ]
    if any(name.startswith(f"{_WHEELS}/") for name in files):
        install.append(f"--find-links={_WHEELS}")
    doing = f"installing {_REQUIREMENTS}"
    if launcher.confinement.sandbox:
        install.append("--no-index")
        doing += f" from {_WHEELS}/ (the sandbox has no network)"

    async def fill(folder: Path) -> None:
        await copy_mended(files, folder)
        create = ("python", "-I", "-m", "venv", ".venv")
        await run_build_step(launcher.for_build(create, folder), doing="making a virtual environment")
        await run_build_step(launcher.for_build(("./.venv/bin/python", *install), folder), doing=doing)

    key = await content_key(
        files, launcher.python.program, launcher.python.identity(), launcher.submission.manifest.env
    )
    folder = await cached("environments", key, fill)
    # The runtime stays the base interpreter's: the build could have pointed the new one's links anywhere.
    python = replace(launcher.python, program=folder / ".venv/bin/python")
    return replace(launcher, python=python, shown=(*launcher.shown, folder))
