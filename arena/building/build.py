"""From a hand-in to a command that can be started."""

import sys
from dataclasses import replace
from pathlib import Path

from arena.building.build_step import BuildFailed, run_build_step
from arena.building.cache import Cache, unwritable_cache
from arena.building.copies import copy_bot, needs_mending, storable
from arena.building.launching import Launcher
from arena.building.pythons import PACKAGE, interpreter_for, sdk_folder, with_requirements
from arena.building.recipes import Recipe, from_home, recipe_for
from arena.building.toolchains import require_tool
from arena.building.trees import copy_tree, remove_tree
from arena.errors import ArenaError, lacks_room
from arena.processes.launch import Command, Confinement, Launch
from arena.processes.system import IS_WINDOWS
from arena.processes.system.files import has_run_bit
from arena.processes.system.programs import program_at
from arena.submissions.errors import BotUnusable
from arena.submissions.hand_in import HandIn
from arena.submissions.kinds import stem, suffix
from arena.text import printable, shorten

# -P keeps the bot's folder, which may hold a json.py, off the bridge's import path.
_BOTZONE_BRIDGE = (sys.executable, "-P", "-m", "arena.botzone")


async def build(hand_in: HandIn, confinement: Confinement, cache: Cache) -> Launch:
    """Build the bot, or find it in the cache. Raises BotUnusable, or its subclass ToolchainMissing."""
    try:
        return replace(await _build(hand_in, confinement, cache), params=hand_in.params)
    except OSError as error:
        if lacks_room(error):
            raise unwritable_cache(error) from None
        raise BotUnusable(f"cannot be built: {printable(str(error))}") from None
    except (ArenaError, BotUnusable):
        raise
    except Exception as error:
        # Whatever a stranger's files have led to, the others can play.
        raise BotUnusable(f"cannot be built: {shorten(printable(repr(error)), 200)}") from None


def runs_in_place(hand_in: HandIn) -> bool:
    """Whether it is started from the files that were handed in, as opposed to a copy."""
    try:
        recipe = recipe_for(hand_in)
        is_steady = hand_in.place is not None and not hand_in.may_change
        return is_steady and not recipe.build and not needs_mending(hand_in, recipe.run)
    except Exception:
        return False  # The build will tell why.


async def _build(hand_in: HandIn, confinement: Confinement, cache: Cache) -> Launch:
    reading, recipe = hand_in.reading, recipe_for(hand_in)
    top = hand_in.place
    # An interpreter may be among the files that are yet to be unpacked.
    if (not recipe.build and not runs_in_place(hand_in)) or (top is None and reading.manifest.python):
        top = _private_top(hand_in, cache)
        await copy_bot(hand_in, top, mend=needs_mending(hand_in, recipe.run))
    sdk = sdk_folder(cache)
    shown = (sdk, PACKAGE, *require_tool(sys.executable).runtime)
    as_handed_in = hand_in.place or top or hand_in.path
    own = as_handed_in / reading.entry if hand_in.is_loose_file else as_handed_in
    python = interpreter_for(reading.manifest, as_handed_in / reading.home)
    launcher = Launcher(reading.manifest, own, confinement, python, sdk, shown)
    launcher = await with_requirements(hand_in, launcher, cache)
    if recipe.build:
        top = built = await _built(hand_in, recipe, launcher, cache)
        # The sandbox lets nothing write there. Outside it, each run has a copy to do as it likes with.
        if not confinement.sandbox:
            top = _private_top(hand_in, cache)
            await copy_tree(built, top)
    assert top is not None
    bridge = _BOTZONE_BRIDGE if reading.manifest.protocol == "botzone" else ()
    home = top / reading.home
    files = own if top == hand_in.place else top
    return launcher.for_bot(_run_command(hand_in, recipe, home), home, files, bridge)


def _private_top(hand_in: HandIn, cache: Cache) -> Path:
    """Named as the hand-in is, for a bot that imports itself as a package."""
    top = cache.private_folder() / storable(stem(hand_in.path.name).strip(".") or "bot")
    top.mkdir()
    if any(suffix(name) == ".js" for name in hand_in.contents.files):
        # Node would otherwise obey one that lies above the cache.
        top.with_name("package.json").write_text("{}")
    return top


async def _built(hand_in: HandIn, recipe: Recipe, launcher: Launcher, cache: Cache) -> Path:
    command, home = recipe.build, hand_in.reading.home
    assert command is not None

    async def fill(top: Path) -> None:
        await copy_bot(hand_in, top, mend=True)
        for folder in recipe.needs:
            (top / home / folder).mkdir(exist_ok=True)

        async def run(step: Command) -> None:
            await run_build_step(launcher.for_build(step, top / home, top), doing="the build")

        if recipe.before:
            await run(recipe.before)
        try:
            await run(command)
        except BuildFailed as first:
            if not recipe.otherwise:
                raise
            try:
                await run(recipe.otherwise)
            except BuildFailed as second:
                raise min(first, second, key=lambda failure: failure.errors) from None
        for folder in recipe.leftovers:
            remove_tree(top / home / folder)

    tools = [tool.identity() for tool in launcher.tools_for(command)]
    return await cache.entry("builds", hand_in.contents.key(command, home, tools, *recipe.before), fill)


def _run_command(hand_in: HandIn, recipe: Recipe, home: Path) -> Command:
    reading = hand_in.reading
    program, *arguments = recipe.run
    if reading.manifest.build and "/" not in program and _is_program(home / program):
        program = f"./{program}"
    if reading.manifest.run:
        return (program, *arguments)
    # The full path tells one main.py from another in `ps`.
    arguments = [
        str(home / word) if word == from_home(reading.entry, reading) else word for word in arguments
    ]
    if program == "python" and not (reading.manifest.python or reading.module) and _imports_no_files(hand_in):
        # Keep the script's folder off the import path, lest a random.py there be taken for the module.
        arguments.insert(0, "-P")
    return (program, *arguments)


def _is_program(path: Path) -> bool:
    found = program_at(path)
    return found is not None and (IS_WINDOWS or has_run_bit(found))


def _imports_no_files(hand_in: HandIn) -> bool:
    if hand_in.is_loose_file:
        return True
    modules = [name for name in hand_in.contents.files if suffix(name) in (".py", ".so", ".pyd")]
    return len(modules) == 1 and stem(modules[0]) in sys.stdlib_module_names
