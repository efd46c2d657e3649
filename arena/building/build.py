"""From an entrant to a command that can be started."""

import errno
import shutil
import sys
from pathlib import Path

import trio

from arena.building.build_step import run_build_step
from arena.building.cache import cached, content_key, unwritable_cache
from arena.building.copies import copy_mended, needs_mending
from arena.building.launching import Launcher
from arena.building.pythons import PACKAGE, interpreter_for, sdk_folder, with_requirements
from arena.building.recipes import Recipe, recipe_for
from arena.building.toolchains import require_tool
from arena.processes.launch import Command, Confinement, Launch
from arena.submissions import zips
from arena.submissions.entrant import BotUnusable, Entrant
from arena.submissions.files import suffix
from arena.submissions.submission import Submission, is_zip, open_submission, unwrap
from arena.text import printable

# -P keeps the bot's folder, which may hold a json.py, off the bridge's import path.
_BOTZONE_BRIDGE = (sys.executable, "-P", "-m", "arena.botzone")


async def build(entrant: Entrant, confinement: Confinement) -> Launch:
    """Build the bot, or find it in the cache. Raises BotUnusable, or its subclass ToolchainMissing."""
    try:
        return await _build(await _open(entrant.path), confinement)
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise unwritable_cache(error) from None
        raise BotUnusable(f"cannot be built: {printable(str(error))}") from None


async def _open(path: Path) -> Submission:
    path = unwrap(path)
    if is_zip(path):
        # The zip's name is kept, as a hint to the entry point.
        archive, inner = path, path.stem.strip(".") or "bot"

        async def unpack(folder: Path) -> None:
            await trio.to_thread.run_sync(
                zips.unpack, archive, folder / inner, trio.from_thread.check_cancelled
            )

        path = await cached("zips", await content_key({archive.name: archive}), unpack) / inner
    return open_submission(path)


async def _build(submission: Submission, confinement: Confinement) -> Launch:
    recipe = recipe_for(submission)
    sdk = await sdk_folder()
    shown = (sdk, PACKAGE, *require_tool(sys.executable).runtime)
    launcher = Launcher(submission, confinement, interpreter_for(submission), sdk, shown)
    launcher = await with_requirements(launcher)
    folder, own = submission.folder, submission.path
    if recipe.build or needs_mending(recipe.run, submission.files):
        folder = own = await _built_copy(submission, recipe, launcher)
    bridge = _BOTZONE_BRIDGE if submission.manifest.protocol == "botzone" else ()
    return launcher.for_bot(_run_command(submission, recipe, folder), folder, own, bridge)


async def _built_copy(submission: Submission, recipe: Recipe, launcher: Launcher) -> Path:
    files = {recipe.renamed.get(name, name): file for name, file in submission.files.items()}
    tools = launcher.tools_for(recipe.build) if recipe.build else []

    async def fill(folder: Path) -> None:
        await copy_mended(files, folder)
        if recipe.build:
            await run_build_step(launcher.for_build(recipe.build, folder), doing="the build")

    key = await content_key(files, recipe.build, [tool.identity() for tool in tools])
    return await cached("builds", key, fill)


def _run_command(submission: Submission, recipe: Recipe, folder: Path) -> Command:
    program, *arguments = recipe.run
    if "/" not in program and recipe.build and (folder / program).is_file() and not shutil.which(program):
        program = f"./{program}"
    if submission.entry is None:
        return (program, *arguments)
    # The full path tells one main.py from another in `ps`.
    arguments = [str(folder / word) if word == f"./{submission.entry}" else word for word in arguments]
    if program == "python" and submission.manifest.python is None and _imports_no_files(submission):
        # Keep the script's folder off the import path, lest a random.py there be taken for the module.
        arguments.insert(0, "-P")
    return (program, *arguments)


def _imports_no_files(submission: Submission) -> bool:
    if submission.path != submission.folder:
        return True
    modules = [name for name in submission.files if suffix(name) in (".py", ".so")]
    return len(modules) == 1 and Path(modules[0]).stem in sys.stdlib_module_names
