"""The Python that a bot runs on, its own environment, and its way to `arena.sdk`."""

import os
import re
import sys
from dataclasses import replace
from pathlib import Path

from arena.building.build_step import BuildFailed, run_build_step
from arena.building.cache import Cache
from arena.building.copies import copy_bot
from arena.building.launching import Launcher
from arena.building.toolchains import Tool, require_tool
from arena.building.wheels import fetching_advice, offered_to
from arena.processes.system.programs import VENV_PYTHON
from arena.submissions.contents import Contents
from arena.submissions.decoding import decode
from arena.submissions.hand_in import HandIn
from arena.submissions.kinds import parent
from arena.submissions.manifest import Manifest

PACKAGE = Path(__file__).resolve().parent.parent

_REQUIREMENTS = "requirements.txt"
_WHEELS = "wheels"
_OFFERED = "arena-wheels"
# A line that makes pip read other files of the bot: an option, or a path rather than a name or an address.
_LOCAL_REQUIREMENT = re.compile(r"^\s*[-.]|^[^#:\n]*/|file:|\.whl\b|\.tar\.gz\b|\0", re.MULTILINE)


def interpreter_for(manifest: Manifest, folder: Path) -> Tool:
    chosen = manifest.python
    if chosen is None:
        return require_tool(sys.executable)
    if "/" in (chosen := chosen.replace("\\", "/")):
        chosen = os.path.normpath(folder / os.path.expanduser(chosen))
    return require_tool(chosen)


def sdk_folder(cache: Cache) -> Path:
    """A folder for PYTHONPATH that holds the arena's package and none of the packages installed beside it."""
    folder = cache.private_folder()
    # Not a link, which on Windows takes an administrator.
    (folder / "arena").mkdir()
    source = (PACKAGE / "__init__.py").read_text("utf-8") + f"__path__ = [{str(PACKAGE)!a}]\n"
    (folder / "arena/__init__.py").write_text(source, "utf-8")
    return folder


async def with_requirements(hand_in: HandIn, launcher: Launcher, cache: Cache) -> Launcher:
    """The launcher, switched to an environment with the bot's `requirements.txt` installed if it has one."""
    needed = _needed_to_install(hand_in)
    if needed is None:
        return launcher
    wheels, sandbox = launcher.confinement.wheels, launcher.confinement.sandbox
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
    if any(name.startswith(f"{_WHEELS}/") for name in needed.files):
        install.append(f"--find-links={_WHEELS}")
    install += [f"--find-links={wheels.as_uri()}"] if wheels else []
    install += ["--no-index"] if wheels or sandbox else []
    installer = replace(launcher, shown=(*launcher.shown, wheels)) if wheels else launcher
    source = (
        " from --wheels" if wheels else f" from {_WHEELS}/ (the sandbox has no network)" if sandbox else ""
    )

    async def fill(folder: Path) -> None:
        await copy_bot(hand_in, folder, mend=False, only=needed)
        create = ("python", "-I", "-m", "venv", ".venv")
        await run_build_step(launcher.for_build(create, folder, folder), doing="making a virtual environment")
        step = installer.for_build((f"./.venv/{VENV_PYTHON}", *install), folder, folder)
        try:
            await run_build_step(step, doing=f"installing {_REQUIREMENTS}{source}")
        except BuildFailed as failure:
            mend = fetching_advice(_text_of(needed), launcher) if source else None
            first, *errors = str(failure).split("\n")
            raise BuildFailed("\n".join([first, *filter(None, [mend]), *errors])) from None
        if wheels:
            # Beside the folder, where the install cannot have left a link.
            folder.with_name(_OFFERED).write_text(offered_to(folder / ".venv", wheels))

    # The plain key lets `arena run` find the environment without being told of the wheels.
    settings = (launcher.python.program, launcher.python.identity(), launcher.manifest.env)
    folder = await cache.entry("environments", needed.key(*settings), fill)
    if wheels and not _was_offered(folder, offered := offered_to(folder / ".venv", wheels)):
        folder = await cache.entry("environments", needed.key(*settings, offered), fill)
    # The runtime stays the base interpreter's: the build could have pointed the new one's links anywhere.
    python = replace(launcher.python, program=folder / ".venv" / VENV_PYTHON)
    return replace(launcher, python=python, shown=(*launcher.shown, folder))


def _was_offered(folder: Path, wheels: str) -> bool:
    mark = folder.with_name(_OFFERED)
    return mark.is_file() and mark.read_text() == wheels


def _text_of(needed: Contents) -> str:
    return decode(needed.files[_REQUIREMENTS].read(1 << 20))


def _needed_to_install(hand_in: HandIn) -> Contents | None:
    """The nearest `requirements.txt`, from the bot's folder upwards, and what pip may read with it."""
    folder = hand_in.reading.home
    while folder + _REQUIREMENTS not in hand_in.contents.files:
        if not folder:
            return None
        folder = parent(folder[:-1])
    beside = hand_in.contents.under(folder)
    if _LOCAL_REQUIREMENT.search(_text_of(beside)):
        return beside
    # The environment then outlives changes to the bot's code.
    wanted = (_REQUIREMENTS, _WHEELS)
    return Contents({name: file for name, file in beside.files.items() if name.partition("/")[0] in wanted})
