"""From a hand-in's files to how it starts."""

import io
import posixpath
import re
import tokenize
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from arena import toml_files
from arena.errors import ArenaError
from arena.submissions import kinds
from arena.submissions.compilations import compilation_of
from arena.submissions.contents import Contents
from arena.submissions.decoding import is_utf8
from arena.submissions.entry_points import (
    Choice,
    Undecided,
    candidates_in,
    choose_entry,
    how_to_choose,
    is_plausible,
    programs_beside,
)
from arena.submissions.errors import BotUnusable, BrokenManifest
from arena.submissions.hand_in import Compilation, Reading
from arena.submissions.homes import home_of
from arena.submissions.imports import Programs
from arena.submissions.kinds import MANIFESTS, PROJECTS, base, parent, stem
from arena.submissions.manifest import Manifest
from arena.submissions.projects import declared_stems, project_programs
from arena.submissions.refusals import build_advice, why_no_bot, why_unplayable
from arena.submissions.sources import Source
from arena.submissions.unzipping import holds_a_bot, open_zips, zips_in
from arena.text import listed


class Read(NamedTuple):
    """`contents` has the files of the zips in `unpacked` in their places."""

    contents: Contents
    programs: Programs
    reading: Reading
    notes: list[str]
    unpacked: list[str]


def read_contents(contents: Contents, name: str) -> Read:
    """`name` is that of the hand-in, which its main file may share. Raises BotUnusable."""
    contents, programs, unpacked = open_zips(contents)
    reader = _Reader(contents, programs, [*map(stem, unpacked), name])
    reading = reader.read("", None)
    reading = replace(reading, misencoded=tuple(_misencoded(reading, programs)))
    notes = [*reader.notes, *_scripts_not_run(reading, programs)]
    closed = (
        []
        if reading.manifest.run
        else [name for name in zips_in(programs) if holds_a_bot(contents.files[name])]
    )
    if closed:
        notes.append(
            f"{reading.entry} was taken, and {listed(closed)} not opened; if that is the bot, keep only it"
        )
    return Read(contents, programs, reading, notes, unpacked)


class _Reader:
    def __init__(self, contents: Contents, programs: Programs, hints: Sequence[str]) -> None:
        self._contents = contents
        self._programs = programs
        self._hints = hints
        self.notes: list[str] = []

    def read(self, folder: str, manifest: Manifest | None) -> Reading:
        """With a `manifest`, that lies in the folder and has left it to us to find the entry point."""
        programs = self._programs
        entry = self._choose(self._candidates(folder, manifest is not None), folder)
        if base(entry) in MANIFESTS:
            return self._as_told(entry)
        if base(entry) in PROJECTS:
            others = [name for name in programs_beside(entry, programs) if not kinds.is_tool(base(name))]
            try:
                reading = self._project(entry, manifest or Manifest())
            except BotUnusable:
                if not others:
                    raise
                entry = self._choose(others, folder)
            else:
                if others:
                    self._note(Choice(reading.entry, others), how_to_choose(others[0].removeprefix(folder)))
                return reading
        home, doubt = (folder, None) if manifest else home_of(entry, self._contents, programs)
        self.notes += [doubt] if doubt else []
        compilation, module = compilation_of(entry, programs), _as_module(entry, programs)
        return Reading(entry, programs[entry].language, home, manifest or Manifest(), compilation, module)

    def _candidates(self, folder: str, has_manifest: bool) -> list[str]:
        programs = self._programs
        names = [name for name in programs.sources if name.startswith(folder)]
        found = candidates_in(programs, folder, skip_manifest=has_manifest)
        # A helper, beside the notebook that was meant.
        is_doubtful = (problem := why_unplayable(names)) and not any(
            is_plausible(name, programs) for name in found
        )
        if found and not is_doubtful:
            return found
        if len(names) == 1 and programs[names[0]].is_compiled and not programs[names[0]].can_start:
            return names  # A macro may hide its main. The compiler will say.
        raise BotUnusable(problem or why_no_bot(names, [name for name in names if programs[name].can_start]))

    def _choose(self, names: Sequence[str], folder: str) -> str:
        declared = list(declared_stems(self._programs)) if len(names) > 1 else []
        choice = choose_entry(names, self._programs, self._hints, declared)
        if choice.rivals:
            other = choice.rivals[0].removeprefix(folder)
            self._note(choice, how_to_choose(other))
        return choice.entry

    def _note(self, choice: Choice, how: str) -> None:
        self.notes.append(
            f"{choice.entry} was taken, not {listed(choice.rivals)}; to choose otherwise, {how}"
        )

    def _as_told(self, name: str) -> Reading:
        programs, home = self._programs, parent(name)
        try:
            data = programs[name].file.read(toml_files.MAX_BYTES + 1)
            size = (
                sum(map(len, programs[name].file.chunks())) if len(data) > toml_files.MAX_BYTES else len(data)
            )
            manifest = toml_files.parse_model(data, Manifest, source=base(name), size=size)
        except ArenaError as error:
            raise BrokenManifest(str(error)) from None
        if manifest.run is None:
            return self._beside_a_manifest(home, manifest)
        entry = next(self._programs_named(manifest, home), name)
        source = programs[entry]
        if source.is_compiled and not manifest.build and posixpath.normpath(home + manifest.run[0]) == entry:
            return Reading(entry, source.language, home, manifest, compilation_of(entry, programs))
        return Reading(entry, source.language, home, manifest)

    def _beside_a_manifest(self, home: str, manifest: Manifest) -> Reading:
        def reworded(advice: str) -> str:
            return advice.replace("add a bot.toml with", "begin its bot.toml with")

        try:
            reading = self.read(home, manifest)
        except BotUnusable as error:
            error.args = (reworded(str(error)),)
            raise
        self.notes = list(map(reworded, self.notes))
        return reading

    def _programs_named(self, manifest: Manifest, home: str) -> Iterator[str]:
        """What `run` starts, or else what `build` makes that from."""
        for command in (manifest.run, manifest.build):
            is_line = command and command[:2] == ("sh", "-c")
            for word in (
                re.findall(r"""[^\s"';&|]+""", " ".join(command)) if command and is_line else command or ()
            ):
                module = word.replace(".", "/")
                for name in (
                    word.replace("\\", "/"),
                    f"{module}.py",
                    f"{module}/__main__.py",
                    f"{module}.java",
                ):
                    source = self._programs.sources.get(posixpath.normpath(home + name))
                    is_code = source and (source.can_start or source.suffix in kinds.OTHER_LANGUAGES)
                    if source and is_code and not (command is manifest.build and not source.is_compiled):
                        yield source.name

    def _project(self, project: str, manifest: Manifest) -> Reading:
        targets = project_programs(project, self._programs)
        is_cargo = base(project) == "Cargo.toml"
        try:
            choice = choose_entry(list(targets), self._programs, self._hints)
        except Undecided as tie:
            choice = Choice(tie.names[0], list(tie.names[1:]))
        if choice.rivals:
            how = "set default-run in Cargo.toml" if is_cargo else "add a bot.toml with `build` and `run`"
            self._note(choice, how)
        if not is_cargo and list(targets.values()).count(targets[choice.entry]) > 1:
            # Go refuses a package with two mains, but builds the files that it is given.
            return Reading(
                choice.entry, "go", parent(project), manifest, compilation_of(choice.entry, self._programs)
            )
        compilation = Compilation("cargo" if is_cargo else "go.mod", target=targets[choice.entry])
        return Reading(choice.entry, "rust" if is_cargo else "go", parent(project), manifest, compilation)


def _as_module(entry: str, programs: Programs) -> str:
    """The dotted name of a Python file that imports from its own package, and so cannot run as a script."""
    source, package = programs[entry], base(parent(entry)[:-1])
    if source.suffix != ".py" or not package.isidentifier() or "sys.path" in source.code.text:
        return ""
    if not re.search(
        rf"^(from \.|(from|import) {package}\.|from {package} import)", source.code.text, re.MULTILINE
    ):
        return ""
    is_a_file_beside_it = f"{parent(entry)}{package}.py" in programs.sources
    has_inner_package = any(name.startswith(f"{parent(entry)}{package}/") for name in programs.sources)
    is_relative = "\nfrom ." in f"\n{source.code.text}"
    return (
        "" if (is_a_file_beside_it or has_inner_package) and not is_relative else f"{package}.{stem(entry)}"
    )


def _scripts_not_run(reading: Reading, programs: Programs) -> Iterator[str]:
    if reading.manifest.run or reading.manifest.build or reading.compilation:
        return
    for name in programs.sources:
        is_script = kinds.is_build_script(name) and programs[name].language == "shell"
        if is_script and parent(name) == reading.home and name not in programs.reach(reading.entry):
            yield f"{name} is not run; {build_advice(name)}"


def _misencoded(reading: Reading, programs: Programs) -> Iterator[str]:
    """Only those that the bot uses and its interpreter would refuse: the others may run where they are."""
    scripts = [source for source in programs.sources.values() if source.suffix in (".py", ".js", ".sh")]
    if odd := [source for source in scripts if not is_utf8(source.data)]:
        used = set(programs.reach(reading.entry))
        yield from (source.name for source in odd if source.name in used and _is_refused(source, reading))


def _is_refused(source: Source, reading: Reading) -> bool:
    if source.language != "python":
        return b"\0" in source.head
    try:
        # Python is stricter with the script that it is started on than with a module.
        if source.name == reading.entry:
            source.data.decode(tokenize.detect_encoding(io.BytesIO(source.data).readline)[0])
        with warnings.catch_warnings(action="ignore"):
            compile(source.data, source.name, "exec", dont_inherit=True)
    except (SyntaxError, ValueError, LookupError, RecursionError, MemoryError):
        return True
    return False
