"""What one file is by itself: its language, whether it can be started, and whether it reads its input."""

import io
import os
import re
import zipfile
from functools import cached_property

from arena.processes.system import IS_WINDOWS
from arena.submissions.contents import File
from arena.submissions.decoding import decode
from arena.submissions.kinds import COMPILED, HEADERS, LANGUAGES, WINDOWS_PROGRAMS, is_report, suffix
from arena.submissions.lexing import Code, lex

_SYSTEMS_BY_MAGIC = {b"\x7fELF": "Linux", b"\xcf\xfa\xed\xfe": "macOS", b"\xca\xfe\xba\xbe": "macOS"}
_MOST_READ = 4 << 20
_LARGEST_JAR_READ = 64 << 20
_NEVER_PROGRAMS = frozenset(
    {".bak", ".old", ".orig", ".rej", ".save", ".tmp", ".json", ".csv", ".npy", ".npz", ".png", ".jpg"}
    | {".toml", ".xml", ".html", ".log", ".zip", ".o", ".so", ".dylib", ".class", ".node", ".map"}
)
_INTERPRETERS = {"python": "python", "pypy": "python", "node": "javascript", "nodejs": "javascript"}
_INTERPRETERS |= dict.fromkeys(("sh", "bash", "dash", "zsh"), "shell")

_C_MAIN = r"\b(?:int|void|signed|auto|int32_t)\s+main\s*\(|^main\s*\("
_MAIN_FUNCTIONS = {
    "c": _C_MAIN,
    "cpp": _C_MAIN,
    "java": r"void\s+main\s*\(",
    "rust": r"fn\s+main\s*\(",
    "go": r"^func\s+main\s*\(",
}
# A line at the margin that is no definition, import or assignment.
_PYTHON_STATEMENT = re.compile(
    r"\n(?:(?:if|for|while|with|try)\b"
    r'|(?!(?:def|class|import|from|async def)\b|[a-zA-Z]{0,2}"|[\w., \[\]"]++(?:[-+|]?=|:[^\n=]++=))\w)'
)
# Not a child's, as in Popen(stdin=PIPE) and child.stdin.write().
_STDIN = r"stdin(?!\s*=[^=]|\.(?:write|flush|close|end)\b)"
_C_INPUT = r"stdin|\b(?:w?cin|scanf\w*|getchar\w*|gets|STDIN_FILENO)\b|read\s*\(\s*0\s*,"
_READS_INPUT = {
    "python": rf"{_STDIN}|input(?<![\w.]input)\s*[(,]|fileinput|(?:open|read|FileIO)\s*\(\s*0\b"
    r"|arena\.sdk|arena import|ctypes|cffi|import_module|__import__|spec_from_file",
    "javascript": rf"{_STDIN}|(?:Sync|read|readFile)\s*\(\s*0\b|fd:\s*0\b"
    r'|(?:require|import)\s*\((?!\s*"\d+"\s*\))',
    "c": _C_INPUT,
    "cpp": _C_INPUT,
    "java": r"System\s*\.\s*(?:in|console)\b|FileDescriptor\s*\.\s*in\b|readln\b|forName\b",
    "rust": r"stdin",
    "go": r"Stdin|fmt\.Scan",
    "shell": r"\b(?:read|jq|awk|sed|exec|python[\d.]*|node|perl|ruby|java|cargo|go)\b"
    r"|(?:^|[\s;&])\./|\$\(dirname",
}
_STARTS_A_PROGRAM = r"subprocess|runpy|os\.(?:system|exec|spawn)|exec(?<![\w.]exec)\(|spawn|execFile|execSync"
_FEEDS_A_PROGRAM = r"PIPE|capture_output|check_output|\.stdin\.write"


class Source:
    """Nothing is read until it is asked for."""

    def __init__(self, name: str, file: File) -> None:
        self.name = name
        self.file = file
        self.suffix = suffix(name)

    @cached_property
    def language(self) -> str | None:
        """By its extension, else as its `#!` line or its first bytes say. None for what is no code."""
        if self.suffix in LANGUAGES:
            return LANGUAGES[self.suffix]
        if self.suffix == ".jar":
            return "java"
        if self.suffix in WINDOWS_PROGRAMS and IS_WINDOWS:
            return WINDOWS_PROGRAMS[self.suffix]
        if self.suffix in _NEVER_PROGRAMS or self.suffix in HEADERS or is_report(self.name):
            return None
        if self.shebang:
            words = [os.path.basename(word) for word in self.shebang if not word.startswith("-")]
            interpreter = next((word for word in words if word != "env"), "script").rstrip("0123456789.")
            return _INTERPRETERS.get(interpreter, interpreter or "script")
        is_binary = self.head[:4] in _SYSTEMS_BY_MAGIC and ".so." not in self.name
        return "native" if is_binary else None

    @property
    def system(self) -> str | None:
        """The only one on which it can run."""
        if self.suffix in WINDOWS_PROGRAMS and (IS_WINDOWS or not self.language):
            return "Windows"
        return _SYSTEMS_BY_MAGIC.get(self.head[:4]) if self.language == "native" else None

    @property
    def is_prebuilt(self) -> bool:
        return self.language == "native" or self.suffix == ".jar"

    @property
    def is_compiled(self) -> bool:
        return LANGUAGES.get(self.suffix) in COMPILED

    @cached_property
    def head(self) -> bytes:
        return self.file.read(256)

    @property
    def shebang(self) -> list[str]:
        """The words of a script's `#!` line, or none."""
        line = self.head.decode("utf-8-sig", "replace").partition("\n")[0]
        return line[2:].split() if line.startswith("#!") and "\0" not in line else []

    @cached_property
    def data(self) -> bytes:
        return self.file.read(_MOST_READ)

    @cached_property
    def text(self) -> str:
        return "" if self.is_prebuilt else decode(self.data)

    @cached_property
    def code(self) -> Code:
        return lex(self.text, "cpp" if self.suffix in HEADERS else self.language)

    @cached_property
    def can_start(self) -> bool:
        """Whether it is a program and, in a language that needs one, has a main function."""
        if self.suffix == ".jar":
            return _names_a_main_class(self.file)
        if not self.is_compiled:
            return self.language is not None
        if "main" not in self.text or (self.language == "go" and _is_ignored_by_go(self.name, self.text)):
            return False
        return self._has(_MAIN_FUNCTIONS[LANGUAGES[self.suffix]])

    @cached_property
    def does_something(self) -> bool:
        """Not if it only defines things, for others to import."""
        if self.language != "python":
            return True
        text = f"\n{self.code.text}"
        only_imports = "import" in text and not re.search(r"\n(?:def|class|async)\b|=", text)
        return only_imports or _PYTHON_STATEMENT.search(text) is not None

    @cached_property
    def reads_input(self) -> bool:
        """Whether it may, itself. That is assumed of a binary, an unknown language or a computed import."""
        pattern = _C_INPUT if self.suffix in HEADERS else _READS_INPUT.get(self.language or "")
        if pattern is None or self.is_prebuilt:
            return self.language is not None
        if any("${" in path for path in self.code.strings_after(r"(?:require|import)\s*\(")):
            return True
        return self._has(pattern) or "/dev/stdin" in self.code.strings or self.hands_over

    @property
    def hands_over(self) -> bool:
        """Whether it starts another program on its own input, as a launcher does and a test does not."""
        is_script = self.language in ("python", "javascript")
        return is_script and self._has(_STARTS_A_PROGRAM) and not self._has(_FEEDS_A_PROGRAM)

    def _has(self, pattern: str) -> bool:
        return re.search(pattern, self.code.text, re.MULTILINE) is not None


def _is_ignored_by_go(name: str, text: str) -> bool:
    return name.endswith("_test.go") or re.search(r"(?m)^//(go:| ?\+)build ignore", text) is not None


def _names_a_main_class(jar: File) -> bool:
    """One that is too big to look into gets the benefit of the doubt."""
    data = jar.read(_LARGEST_JAR_READ)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive, archive.open("META-INF/MANIFEST.MF") as manifest:
            return b"main-class:" in manifest.read(1 << 16).lower()
    except Exception:
        return len(data) == _LARGEST_JAR_READ
