"""A hand-in as it was read: the plain description from which it is listed, versioned, built and shipped."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from arena.submissions.contents import Contents
from arena.submissions.manifest import Manifest
from arena.submissions.parameters import Value


@dataclass(frozen=True)
class Compilation:
    """What a compiler is given. `tool` is a language, or "cargo" or "go.mod" for a project.

    `target` is the Java class, Cargo binary or Go package to start, and `search_path` has Java's resources
    and jars, or C's headers. `renamed` gives new names, in the copy, to files that the compiler would refuse.
    `for_debugger` asks for line numbers in place of speed.
    """

    tool: str
    sources: tuple[str, ...] = ()
    target: str = ""
    search_path: tuple[str, ...] = ()
    renamed: Mapping[str, str] = field(default_factory=dict)
    for_debugger: bool = False


@dataclass(frozen=True)
class Reading:
    """How a hand-in starts. Names are from its top, and `home` is the folder that it runs in.

    `entry` is the file that plays, and `module` its dotted name if Python must start it by that.
    `misencoded` are scripts that run only once they are saved as UTF-8.
    """

    entry: str
    language: str | None
    home: str = ""
    manifest: Manifest = field(default_factory=Manifest)
    compilation: Compilation | None = None
    module: str = ""
    misencoded: tuple[str, ...] = ()


@dataclass(frozen=True)
class Variant:
    """A bot at a git revision, or with other values for its parameters.

    `suffix` is as it was typed, and `exact_suffix` has the commit's hash for the revision. `plain_name` is
    the bot's name without either.
    """

    suffix: str
    exact_suffix: str
    params: Mapping[str, Value]
    plain_name: str = ""

    @property
    def is_revision(self) -> bool:
        return self.suffix.startswith("@")


@dataclass(frozen=True)
class HandIn:
    """`path` is what a user would type for it. `notes` say where another reading was possible.

    `place` is the folder on disk in which `contents` lie under their names: none, if they must be unpacked
    or gathered first. `siblings` are the other files that a course site made of it, and `superseded`
    names those that later uploads replace. `person` is its owner's id in a roster.
    One that `may_change` as it plays is always run in a copy.
    """

    name: str
    path: Path
    contents: Contents
    reading: Reading
    place: Path | None = None
    notes: tuple[str, ...] = ()
    siblings: tuple[Path, ...] = ()
    superseded: tuple[str, ...] = ()
    variant: Variant | None = None
    person: str | None = None
    may_change: bool = False

    @property
    def params(self) -> Mapping[str, Value]:
        """The values in force."""
        if self.variant:
            return self.variant.params
        return {key: parameter.value for key, parameter in self.reading.manifest.params.items()}

    @property
    def address(self) -> str:
        """Its path, with the suffix that names this very variant."""
        return f"{self.path}{self.variant.exact_suffix if self.variant else ''}"

    @property
    def plain_name(self) -> str:
        return self.variant.plain_name if self.variant else self.name

    @property
    def is_loose_file(self) -> bool:
        """Whether `place` is shared with other hand-ins."""
        return self.place is not None and not self.path.is_dir()


@dataclass(frozen=True)
class Refused:
    """A hand-in that cannot play, with the reason and the mend."""

    name: str
    path: Path
    problem: str
    siblings: tuple[Path, ...] = ()
    variant: None = None
    person: str | None = None
