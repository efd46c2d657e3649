"""The program that a build tool's own files name: Cargo's, Go's, npm's and Maven's."""

import json
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from typing import Any

import tomli

from arena.submissions.errors import BotUnusable
from arena.submissions.imports import Programs
from arena.submissions.kinds import base, parent, stem
from arena.text import printable


def project_programs(project: str, programs: Programs) -> dict[str, str]:
    """By source file, the target that the tool builds from it. Only the default one, if there is that."""
    if base(project) == "go.mod":
        return _go_programs(parent(project), programs)
    try:
        found = _cargo_programs(project, programs)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise BotUnusable(f"Cargo.toml cannot be read ({printable(str(error))}): mend it") from None
    if not found:
        raise BotUnusable(
            "Cargo.toml names no program: add src/main.rs, or a bot.toml with `build` and `run`"
        )
    return found


def declared_stems(programs: Programs) -> Iterator[str]:
    """The stems of the programs that a package.json or a pom.xml would start."""
    for name, source in programs.sources.items():
        if base(name) == "package.json":
            with suppress(ValueError, AttributeError, TypeError, RecursionError):
                package = json.loads(source.text)
                started = package.get("scripts", {}).get("start", "").split()
                yield from map(stem, [*started[1:], package.get("main", "")])
        elif base(name) == "pom.xml":
            yield from re.findall(r"mainClass>\s*(?:\w+\.)*(\w+)\s*</", source.text)


def _go_programs(folder: str, programs: Programs) -> dict[str, str]:
    mains = {
        name: f"./{parent(name).removeprefix(folder)}"
        for name, source in programs.sources.items()
        if name.startswith(folder) and source.suffix == ".go" and source.can_start
    }
    if not mains:
        raise BotUnusable("go.mod has no program beside it: add a main.go with `func main`")
    return mains


def _cargo_programs(project: str, programs: Programs) -> dict[str, str]:
    settings = tomli.loads(programs[project].text)
    if found := _binaries(parent(project), settings, programs):
        return found
    workspace = settings.get("workspace", {})
    members = workspace.get("default-members") or workspace.get("members", ())
    for name in programs.sources:
        member = parent(name).removeprefix(parent(project))[:-1]
        if base(name) == "Cargo.toml" and any(
            fnmatchcase(member, posixpath.normpath(each)) for each in members
        ):
            found |= _binaries(parent(name), tomli.loads(programs[name].text), programs)
    return found


def _binaries(folder: str, settings: dict[str, Any], programs: Programs) -> dict[str, str]:
    """Those that a package declares, then those that Cargo finds by their places."""
    package = settings.get("package")
    if package is None:
        return {}
    placed = {f"{folder}src/main.rs": str(package["name"])}
    for name in programs.sources:
        if place := re.fullmatch(rf"{re.escape(folder)}src/bin/([^/]+?)(/main)?\.rs", name):
            placed[name] = place[1]
    placed = {name: binary for name, binary in placed.items() if name in programs.sources}
    found = {}
    for binary in settings.get("bin", ()):
        usual = next((name for name in placed if placed[name] == binary["name"]), f"{folder}src/main.rs")
        found[posixpath.normpath(folder + binary["path"]) if "path" in binary else usual] = str(
            binary["name"]
        )
    if package.get("autobins", not found or package.get("edition", "2015") != "2015"):
        found |= {
            name: binary
            for name, binary in placed.items()
            if name not in found and binary not in found.values()
        }
    found = {name: binary for name, binary in found.items() if name in programs.sources}
    return {name: binary for name, binary in found.items() if binary == package.get("default-run")} or found
