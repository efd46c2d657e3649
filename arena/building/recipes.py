"""The commands that build and run a bot, for each language. Files of the bot are named `./NAME`."""

import os
import posixpath
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace

from arena.processes.launch import Command
from arena.processes.system import IS_WINDOWS
from arena.processes.system.programs import EXE, find_program
from arena.submissions.errors import BotUnusable
from arena.submissions.hand_in import Compilation, HandIn, Reading
from arena.submissions.kinds import LANGUAGES, suffix
from arena.submissions.sources import Source
from arena.text import printable

_BINARY = f"./arena-bot{EXE}"
_C_PART = "./arena-c.o"
_CLASSES = "./arena-classes"
# Without the first, a JVM leaves a file in /tmp each time that it is killed.
_JAVA = ("java", "-XX:-UsePerfData", "-Dfile.encoding=UTF-8", "-Dstdout.encoding=UTF-8")
_PLATFORMS = {"Linux": ("linux", "freebsd"), "macOS": ("darwin",), "Windows": ("win32",)}
_AS_MODULE = (
    "import os, runpy, sys; sys.path[0] = os.path.abspath(sys.argv.pop(1)); "
    "runpy.run_module(sys.argv.pop(1), run_name='__main__', alter_sys=True)"
)


@dataclass(frozen=True)
class Recipe:
    """The build needs the folders in `needs`, and leaves `leftovers`, which the bot does not need.

    `before` is run before it, and `otherwise` if it fails.
    """

    run: Command
    build: Command | None = None
    needs: tuple[str, ...] = ()
    leftovers: tuple[str, ...] = ()
    before: Command = ()
    otherwise: Command = ()


def recipe_for(hand_in: HandIn) -> Recipe:
    reading = hand_in.reading
    manifest = reading.manifest
    build = manifest.build and _own_files_first(manifest.build, hand_in)
    if reading.compilation is None:
        run = _own_files_first(manifest.run, hand_in) if manifest.run else _started(reading.entry, hand_in)
        return Recipe(run, build)
    if build:
        raise BotUnusable("bot.toml has `build` but no `run`: add the command that starts what is built")
    recipe = _COMPILERS[reading.compilation.tool](reading.compilation, reading)
    return replace(recipe, run=(*recipe.run, *(manifest.run or ())[1:]))


def from_home(name: str, reading: Reading) -> str:
    return "./" + posixpath.relpath(f"/{name}", f"/{reading.home}")


def _own_files_first(command: Command, hand_in: HandIn) -> Command:
    """A manifest's command. One that begins with a script of the bot's gets that script's interpreter."""
    command = (command[0].replace("\\", "/"), *(_with_slashes(word, hand_in) for word in command[1:]))
    is_line = command[:2] == ("sh", "-c") and len(command) == 3
    first = "".join(command[2].split()[:1]) if is_line else command[0]
    name = posixpath.normpath(hand_in.reading.home + first)
    file = hand_in.contents.files.get(name)
    if file is None or os.path.isabs(first):
        return command
    if "/" not in first and not Source(name, file).language and not file.executable and find_program(first):
        return command
    if is_line:
        return command if "/" in first else ("sh", "-c", f"./{command[2].lstrip()}")
    return (*_started(name, hand_in), *command[1:])


def _with_slashes(word: str, hand_in: HandIn) -> str:
    """For a word that is a Windows path to one of the bot's files."""
    path = word.replace("\\", "/")
    is_own = posixpath.normpath(hand_in.reading.home + path) in hand_in.contents.files
    return path if is_own else word


def _started(name: str, hand_in: HandIn) -> Command:
    source, script = Source(name, hand_in.contents.files[name]), from_home(name, hand_in.reading)
    language = LANGUAGES.get(source.suffix)
    if name == hand_in.reading.entry and hand_in.reading.module:
        return ("python", "-c", _AS_MODULE, f"{posixpath.dirname(script)}/..", hand_in.reading.module)
    if language == "python":
        return ("python", script)
    if language == "javascript":
        return ("node", script)
    if source.suffix == ".jar":
        return (*_JAVA, "-jar", script)
    if source.shebang:
        return (*_interpreter(source.shebang), script)
    if language == "shell":
        return ("bash" if find_program("bash") else "sh", script)
    is_foreign = source.system and not sys.platform.startswith(_PLATFORMS[source.system])
    if is_foreign and not hand_in.reading.manifest.build:
        raise BotUnusable(f"{printable(name)} is a {source.system} program: hand in its source code")
    return (script,)


def _interpreter(words: list[str]) -> list[str]:
    """What a `#!` line asks for, by bare name if the author's machine kept it somewhere else."""
    program, *arguments = words
    if os.path.basename(program) == "env":
        named = [word for word in arguments if word != "-S"]
        return named if named and re.fullmatch(r"\w[\w.+-]*", named[0]) else ["env", *named]
    return [program if os.path.isfile(program) and not IS_WINDOWS else os.path.basename(program), *arguments]


def _c_family(compilation: Compilation, reading: Reading) -> Recipe:
    sources = [from_home(name, reading) for name in compilation.sources]
    c = [name for name in sources if suffix(name) == ".c"]
    flags = ["-g" if compilation.for_debugger else "-O2", "-pthread", "-I.", "-Iinclude", "-Isrc"]
    flags += [f"-I{from_home(folder, reading)}" for folder in compilation.search_path]
    flags += ["-D_BOTZONE_ONLINE"] if reading.manifest.protocol == "botzone" else []
    if c == sources:
        return Recipe((_BINARY,), ("cc", *flags, "-o", _BINARY, "-x", "c", *c, "-lm"))
    # C is compiled apart, since Clang refuses it under a standard of C++. MinGW and MSVC take both at once.
    c_part = ("-x", "c", *c) if c else ()
    before = ("cc", *flags, "-r", "-nostdlib", "-o", _C_PART, *c_part) if c and not IS_WINDOWS else ()
    inputs = [*([_C_PART] if before else c_part), "-x", "c++", *(name for name in sources if name not in c)]
    # C++20 took names that older programs use, such as `numbers` and `requires`.
    newer, older = (
        ("c++", f"-std={standard}", *flags, "-o", _BINARY, *inputs, "-lm")
        for standard in ("gnu++20", "gnu++17")
    )
    return Recipe((_BINARY,), newer, before=before, otherwise=older)


def _java(compilation: Compilation, reading: Reading) -> Recipe:
    places = [_CLASSES, ".", *(from_home(name, reading) for name in compilation.search_path)]
    class_path = os.pathsep.join(places)
    sources = [from_home(name, reading) for name in compilation.sources]
    return Recipe(
        (*_JAVA, "-cp", class_path, compilation.target),
        (
            "javac",
            *(["-g"] if compilation.for_debugger else []),
            "-encoding",
            "UTF-8",
            "-cp",
            class_path,
            "-d",
            _CLASSES,
            *sources,
        ),
        needs=(_CLASSES,),
    )


def _rust(compilation: Compilation, reading: Reading) -> Recipe:
    flags = ("--edition=2021", "-g" if compilation.for_debugger else "-O", "--crate-name=bot")
    return Recipe((_BINARY,), ("rustc", *flags, "-o", _BINARY, from_home(reading.entry, reading)))


def _cargo(compilation: Compilation, reading: Reading) -> Recipe:
    profile, flags = ("debug", ()) if compilation.for_debugger else ("release", ("--release",))
    return Recipe(
        (f"./target/{profile}/{compilation.target}",),
        ("cargo", "build", *flags, "--target-dir=target", f"--bin={compilation.target}"),
        leftovers=(f"target/{profile}/deps",),
    )


def _go(compilation: Compilation, reading: Reading) -> Recipe:
    sources = [from_home(name, reading) for name in compilation.sources]
    return Recipe((_BINARY,), (*_go_build(compilation), *sources))


def _go_module(compilation: Compilation, reading: Reading) -> Recipe:
    return Recipe((_BINARY,), (*_go_build(compilation), "-buildvcs=false", compilation.target))


def _go_build(compilation: Compilation) -> Command:
    return ("go", "build", *(["-gcflags=-N -l"] if compilation.for_debugger else []), "-o", _BINARY)


_COMPILERS: dict[str, Callable[[Compilation, Reading], Recipe]] = {
    "c": _c_family,
    "java": _java,
    "rust": _rust,
    "go": _go,
    "cargo": _cargo,
    "go.mod": _go_module,
}
