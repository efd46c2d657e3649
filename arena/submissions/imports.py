"""Which of a hand-in's files a program uses, found as its language finds them."""

import posixpath
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

from arena.submissions.contents import File
from arena.submissions.kinds import HEADERS, base, is_library, parent, stem
from arena.submissions.sources import Source

_PYTHON_IMPORT = re.compile(
    r"[\n;:][ \t]*+(?:from[ \t]+([\w.]+)[ \t]+)?import\b[ \t]*(\([^()]*\)|(?:[^\n;\\]|\\\n)*)"
)
_TEST_FRAMEWORKS = re.compile(
    r"import\s+(?:static\s+)?(?:org\.junit|junit|org\.testng)\b"
    r"|#\s*include\s*<(?:gtest|gmock|catch|doctest|boost/test|cmocka|criterion)"
)
_TEST_HEADERS = ("gtest.h", "catch.hpp", "doctest.h", "catch_amalgamated.hpp", "CppUnitTest.h")
_TAKES_A_SCRIPT = re.compile(r"(python|pypy)[\d.]*|node|perl|ruby|lua|php|java|jq|awk|(ba)?sh|source|\.")


class Programs:
    """The code of one hand-in, apart from the libraries in it."""

    def __init__(self, files: Mapping[str, File]) -> None:
        self.sources = {name: Source(name, file) for name, file in files.items() if not is_library(name)}
        self._imports: dict[str, set[str]] = {}

    def __getitem__(self, name: str) -> Source:
        return self.sources[name]

    def imports(self, name: str) -> set[str]:
        """The files that this one imports, includes or starts."""
        if name not in self._imports:
            self._imports[name] = {other for other in self._find(self[name]) if other in self.sources} - {
                name
            }
        return self._imports[name]

    def reach(self, name: str) -> Iterator[str]:
        """The file itself, then all that it uses, directly or not."""
        found, seen = [name], {name}
        for member in found:
            yield member
            used = self.imports(member).union(self._linked_with(name) if member == name else ())
            found += sorted(used - seen)
            seen |= used

    def reads_input(self, name: str) -> bool:
        return any(self[member].reads_input for member in self.reach(name) if self._is_code(member))

    def needs_test_framework(self, name: str) -> bool:
        source = self[name]
        included = map(base, source.code.strings_after(r"#\s*include"))
        return bool(_TEST_FRAMEWORKS.search(source.code.text)) or any(
            map(_TEST_HEADERS.__contains__, included)
        )

    def _is_code(self, name: str) -> bool:
        return self[name].language is not None or self[name].suffix in HEADERS

    def _linked_with(self, name: str) -> Iterator[str]:
        """C and Go join files that do not name each other."""
        family = {"c": ("c", "cpp"), "cpp": ("c", "cpp"), "go": ("go",)}.get(self[name].language or "", ())
        for other in self.sources.values() if family else ():
            if other.is_compiled and other.language in family and not other.can_start:
                yield other.name

    def _find(self, source: Source) -> Iterator[str]:
        code, folder = source.code, parent(source.name)
        if source.language == "python":
            for module in _python_modules(source):
                yield from self._python_files(module, folder)
        elif source.language == "javascript":
            for path in code.strings_after(r"require\s*\(|import\s*\(?|from"):
                if path.startswith("."):
                    path = posixpath.normpath(folder + path)
                    yield from (path + ending for ending in ("", ".js", ".cjs", ".mjs", "/index.js"))
        elif source.language in ("c", "cpp") or source.suffix in HEADERS:
            yield from self._called(code.strings_after(r"#\s*include"), folder)
        elif source.language == "java":
            classes = set(re.findall(r"\w+", code.text))
            yield from (name for name in self.sources if name.endswith(".java") and stem(name) in classes)
        elif source.language == "rust":
            for module in re.findall(r"mod\s+(\w+)\s*;", code.text):
                yield from self._called([f"{module}.rs"], folder)
                yield f"{folder}{module}/mod.rs"
        elif source.language == "shell":
            yield from self._called(_started_by_shell(code.text), folder)
        if source.hands_over:
            yield from self._called((word for text in code.strings for word in text.split()), folder)

    def _called(self, paths: Iterable[str], folder: str) -> Iterator[str]:
        """A search path may be set anywhere, so a file that is not beside its user is known by its name."""
        for path in paths:
            beside = posixpath.normpath(folder + path)
            yield from [beside] if beside in self.sources else self._by_base.get(base(path), ())

    def _python_files(self, module: str, folder: str) -> list[str]:
        if module.partition(".")[0] in sys.stdlib_module_names:
            return []
        found = self._by_module.get(module.lstrip("."), [])
        return [name for name in found if parent(name) == folder] or found

    @cached_property
    def _by_base(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for name in self.sources:
            found[base(name)].append(name)
        return found

    @cached_property
    def _by_module(self) -> dict[str, list[str]]:
        """a/b.py is `a.b`, or `b` once its folder is on the path."""
        found = defaultdict(list)
        for name in self.sources:
            if name.endswith(".py"):
                parts = name.removesuffix(".py").removesuffix("/__init__").split("/")
                for first in range(len(parts)):
                    found[".".join(parts[first:])].append(name)
        return found


def _python_modules(source: Source) -> Iterator[str]:
    """With the packages above them. What follows `from a import` may be a module too."""
    modules = source.code.strings_after(r"(?:import_module|__import__|run_module)\s*\(")
    for package, names in _PYTHON_IMPORT.findall(f"\n{source.code.text}"):
        prefix = package if not package or package.endswith(".") else f"{package}."
        modules += [prefix + name for name in re.findall(r"(?:^|,)[\s(\\]*([\w.]+|\*)", names)]
    for module in modules:
        while module.strip("."):
            yield module
            module = module.rpartition(".")[0]


def _started_by_shell(script: str) -> Iterator[str]:
    for command in re.split(r"[\n;&|]", re.sub(r"\$\([^()]*\)|[\"']", "", script)):
        words = [word for word in command.split() if word not in ("exec", "env") and "=" not in word]
        yield from words if words and _TAKES_A_SCRIPT.fullmatch(base(words[0])) else words[:1]
