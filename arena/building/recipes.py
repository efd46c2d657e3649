"""The commands that build and run a bot, for each language. Files of the bot are named `./NAME`."""

import os
import re
import shutil
import sys
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from arena.processes.launch import Command
from arena.submissions.entrant import BotUnusable
from arena.submissions.entry_points import can_start
from arena.submissions.files import ELF_MAGIC, LANGUAGES, head, is_binary, shebang, source_text, suffix
from arena.submissions.submission import Submission
from arena.text import printable

Files = Mapping[str, Path]

_BINARY = "./arena-bot"
_CLASSES = "./arena-classes"
# Without this a JVM leaves a file in /tmp each time that it is killed.
_JAVA = ("java", "-XX:-UsePerfData")


@dataclass(frozen=True)
class Recipe:
    """`renamed` gives new names, in the copy that is built, to files whose names a compiler would refuse."""

    run: Command
    build: Command | None = None
    renamed: Mapping[str, str] = field(default_factory=dict)


def recipe_for(submission: Submission) -> Recipe:
    manifest, files = submission.manifest, submission.files
    build = manifest.build and _with_interpreter(manifest.build, files)
    if submission.entry is None:
        assert manifest.run is not None
        return Recipe(_with_interpreter(manifest.run, files), build)
    compiled = _COMPILED.get(submission.entry) or _COMPILED.get(LANGUAGES.get(suffix(submission.entry), ""))
    if compiled is None:
        return Recipe(_interpreted(submission.entry, files), build)
    if build:
        raise BotUnusable("bot.toml has `build` but no `run`: add the command that starts what is built")
    recipe = compiled(submission.entry, files)
    if manifest.protocol == "botzone" and compiled is _c_family and recipe.build:
        return replace(recipe, build=(*recipe.build, "-D_BOTZONE_ONLINE"))
    return recipe


def _with_interpreter(command: Command, files: Files) -> Command:
    """A manifest's command; one that begins with a script of the bot's gets that script's interpreter."""
    name = os.path.normpath(command[0])
    if name not in files or ("/" not in command[0] and shutil.which(name)):
        return command
    return (*_interpreted(name, files), *command[1:])


def _interpreted(entry: str, files: Files) -> Command:
    script = f"./{entry}"
    language = LANGUAGES.get(suffix(entry))
    if language == "python":
        return ("python", script)
    if language == "javascript":
        return ("node", script)
    if language == "jar":
        return (*_JAVA, "-jar", script)
    if words := shebang(files[entry]):
        return (*_interpreter(words), script)
    if language == "shell":
        return ("bash" if shutil.which("bash") else "sh", script)
    if sys.platform == "linux" and is_binary(files[entry]) and head(files[entry], 4) != ELF_MAGIC:
        raise BotUnusable(f"{printable(entry)} is a macOS program: hand in its source code")
    return (script,)


def _interpreter(words: list[str]) -> list[str]:
    """What a `#!` line asks for, by bare name if the author's machine kept it somewhere else."""
    program, *arguments = words
    if os.path.basename(program) == "env":
        named = [word for word in arguments if word != "-S"]
        return named if named and re.fullmatch(r"\w[\w.+-]*", named[0]) else ["env", *named]
    return [program if os.path.isfile(program) else os.path.basename(program), *arguments]


def _sources(entry: str, files: Files, *languages: str) -> list[str]:
    """The files to compile. Tests are left out, since they need libraries that the bot does not."""
    return [
        name
        for name in files
        if LANGUAGES.get(suffix(name)) in languages
        and (name == entry or not re.search(r"(^|/)tests?/", name))
    ]


def _c_family(entry: str, files: Files) -> Recipe:
    sources = _sources(entry, files, "c", "c++")
    included = {
        PurePosixPath(path).name
        for name in files
        if name in sources or suffix(name).startswith(".h")
        for path in re.findall(r'#\s*include\s*"([^"]+)"', source_text(files[name]))
    }
    helpers = [
        name
        for name in sources
        if name != entry and not can_start(files[name]) and PurePosixPath(name).name not in included
    ]
    units = {f"./{name}": LANGUAGES[suffix(name)] for name in (entry, *helpers)}
    if set(units.values()) == {"c"}:
        compiler: Command = ("cc",)
    else:
        compiler = ("c++", "-std=gnu++20") if "c" not in units.values() else ("c++",)
    inputs = [word for name, language in units.items() for word in ("-x", language, name)]
    flags = ("-O2", "-pthread", "-I.", "-Iinclude", "-Isrc")
    return Recipe((_BINARY,), (*compiler, *flags, "-o", _BINARY, *inputs, "-lm"))


def _java(entry: str, files: Files) -> Recipe:
    text = source_text(files[entry])
    declaration = r"(?:(?:final|abstract)\s+)*(?:class|record|enum|interface)\s+(\w+)"
    public = re.search(rf"^public\s+{declaration}", text, re.MULTILINE)
    before_main = re.split(r"\bvoid\s+main\s*\(", text)[0]
    classes = re.findall(rf"^(?:public\s+)?{declaration}", before_main, re.MULTILINE)
    main_class = classes[-1] if classes else PurePosixPath(entry).stem
    if package := re.search(r"^\s*package\s+([\w.]+)\s*;", text, re.MULTILINE):
        main_class = f"{package[1]}.{main_class}"
    # javac wants a public class in a file of its name, and organisers name files after their authors.
    renamed = {entry: str(PurePosixPath(entry).with_name(f"{public[1]}.java"))} if public else {}
    sources = [f"./{renamed.get(name, name)}" for name in _sources(entry, files, "java")]
    class_path = ":".join([_CLASSES, ".", *(name for name in files if suffix(name) == ".jar")])
    return Recipe(
        (*_JAVA, "-cp", class_path, main_class),
        ("javac", "-encoding", "UTF-8", "-cp", class_path, "-d", _CLASSES, *sources),
        renamed,
    )


def _rust(entry: str, files: Files) -> Recipe:
    flags = ("--edition=2021", "-O", "--crate-name=bot")
    return Recipe((_BINARY,), ("rustc", *flags, "-o", _BINARY, f"./{entry}"))


def _cargo(entry: str, files: Files) -> Recipe:
    try:
        project = tomllib.loads(source_text(files[entry]))
        package = project["package"]
        binary = package.get("default-run") or project.get("bin", [package])[0]["name"]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise BotUnusable(
            f"Cargo.toml names no program ({printable(str(error))}): mend it, or add a bot.toml"
        ) from None
    return Recipe((f"./target/release/{binary}",), ("cargo", "build", "--release", "--target-dir=target"))


def _go(entry: str, files: Files) -> Recipe:
    if len(files) == 1:
        # Go reads a meaning into names such as bot_test.go and _bot.go.
        return Recipe((_BINARY,), ("go", "build", "-o", _BINARY, "./main.go"), {entry: "main.go"})
    sources = [
        f"./{name}"
        for name in files
        if re.search(r"(?<!_test)\.go$", name)
        and os.path.dirname(name) == os.path.dirname(entry)
        and (name == entry or not can_start(files[name]))
    ]
    return Recipe((_BINARY,), ("go", "build", "-o", _BINARY, *sources))


def _go_module(entry: str, files: Files) -> Recipe:
    sources = [name for name in files if suffix(name) == ".go" and not name.startswith("vendor/")]
    package = min((os.path.dirname(name) for name in sources if can_start(files[name])), default="")
    return Recipe((_BINARY,), ("go", "build", "-buildvcs=false", "-o", _BINARY, f"./{package}"))


_COMPILED: dict[str, Callable[[str, Files], Recipe]] = {
    "c": _c_family,
    "c++": _c_family,
    "java": _java,
    "rust": _rust,
    "go": _go,
    "Cargo.toml": _cargo,
    "go.mod": _go_module,
}
