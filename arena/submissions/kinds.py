"""What a file's name says of it. Names are relative, with / between folders."""

import re

LANGUAGES = {
    **dict.fromkeys((".py", ".pyw"), "python"),
    **dict.fromkeys((".js", ".mjs", ".cjs"), "javascript"),
    **dict.fromkeys((".sh", ".bash"), "shell"),
    ".c": "c",
    **dict.fromkeys((".cpp", ".cc", ".cxx"), "cpp"),
    ".java": "java",
    ".rs": "rust",
    ".go": "go",
}
COMPILED = frozenset({"c", "cpp", "java", "rust", "go"})
# Source code that runs only by a `#!` line or a manifest.
OTHER_LANGUAGES = frozenset(
    {".cs", ".dart", ".hs", ".jl", ".jq", ".kt", ".lua", ".ml", ".nim", ".php", ".pl", ".r", ".rb"}
    | {".scala", ".swift", ".ts", ".zig", ".pas"}
)
WINDOWS_PROGRAMS = {".exe": "native", ".bat": "batch", ".cmd": "batch"}
HEADERS = frozenset({".h", ".hh", ".hpp", ".hxx"})
# Windows hides extensions, so Notepad's users save bot.toml.txt without knowing.
MANIFESTS = ("bot.toml", "bot.toml.txt", "Bot.toml", "BOT.TOML")
PROJECTS = ("Cargo.toml", "go.mod")
USUAL_STEMS = ("main", "__main__", "run", "bot", "index")

_BUILD_FILES = frozenset(
    {"bot.toml", "bot.toml.txt", "requirements.txt", "pyproject.toml", "package.json", "pom.xml"}
    | {"cargo.toml", "cargo.lock", "go.mod", "go.sum", "makefile", "cmakelists.txt"}
)
_PROJECT_SETTINGS = frozenset(
    {".exe", ".bat", ".gradle", ".iml", ".kts", ".lock", ".properties", ".sln", ".vcxproj"}
)
_REPORTS = frozenset({".md", ".rst", ".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages", ".ppt", ".pptx"})
_DOCUMENT = re.compile(r"\..*|readme.*|licen[cs]e.*|.*\.(txt|png|jpe?g)", re.IGNORECASE | re.DOTALL)
_LIBRARIES = re.compile(r"(^|/)(node_modules|site-packages|dist-packages|vendor)/")
_ENVIRONMENTS = re.compile(r"(^|/)(\.?v?env\w*|miniconda\w*)/(bin|lib\w*|scripts|share)/", re.IGNORECASE)
_BUILD_SCRIPT = re.compile(
    r"(install|setup|build|compile|make|configure|bootstrap)([_-]\w+)?(\.(sh|bash|bat|cmd|py|js|rs))?"
    r"|(gradlew|mvnw)(\.bat|\.cmd)?|[\w-]+\.config\.[cm]?js|__init__\.py|conftest\.py"
)
_TEST_WORDS = frozenset({"test", "tests", "testing", "unittest", "spec"})
_TOOL_WORDS = frozenset(
    {"train", "trainer", "training", "tune", "tuner", "tuning", "selfplay", "bench", "benchmark"}
    | {"eval", "evaluate", "simulate", "simulator", "compare", "plot", "experiment", "debug"}
    | {"analyse", "analyze", "analysis"}
)
_OLD_WORDS = frozenset({"old", "backup", "bak", "copy", "副本"})
_SPARRING_WORDS = frozenset(
    {"opponent", "opponents", "sparring", "dummy", "baseline", "example", "examples", "sample"}
    | {"starter", "template", "random", "temp"}
)


def base(name: str) -> str:
    return name.rpartition("/")[2]


def parent(name: str) -> str:
    """The folder with its closing slash, or nothing at the top."""
    return name[: name.rfind("/") + 1]


def suffix(name: str) -> str:
    front, dot, extension = base(name).rpartition(".")
    return (dot + extension).lower() if front else ""


def stem(name: str) -> str:
    own = base(name)
    return own[: len(own) - len(suffix(own))]


def is_source(name: str) -> bool:
    """Whether it is source code or says how to build some, as opposed to data."""
    extension = suffix(name)
    is_code = extension in LANGUAGES or extension in OTHER_LANGUAGES or extension in HEADERS
    return is_code or extension in (".jar", ".ipynb") or base(name).lower() in _BUILD_FILES


def is_report(name: str) -> bool:
    return suffix(name) in _REPORTS


def is_document(name: str) -> bool:
    """Whether it is likely meant for people to read, or is a hidden setting such as `.gitignore`."""
    return (is_report(name) or _DOCUMENT.fullmatch(base(name)) is not None) and not is_source(name)


def is_data(name: str) -> bool:
    """Whether a bot is likely to read it."""
    is_for_tools = suffix(name) in _PROJECT_SETTINGS or is_build_script(name) or "/." in f"/{name}"
    return not (is_document(name) or is_source(name) or is_for_tools)


def is_library(name: str) -> bool:
    """Whether it lies among other people's code: installed packages, or an environment of them."""
    return bool(_LIBRARIES.search(name) or _ENVIRONMENTS.search(name))


def is_build_script(name: str) -> bool:
    return _BUILD_SCRIPT.fullmatch(base(name).lower()) is not None


def is_test(name: str) -> bool:
    return not _TEST_WORDS.isdisjoint(_words(name))


def is_tool(name: str) -> bool:
    """Whether it is named as a test, or as a script that trains or measures the bot."""
    return is_test(name) or not _TOOL_WORDS.isdisjoint(_words(name))


def is_old(name: str) -> bool:
    return not _OLD_WORDS.isdisjoint(_words(name))


def is_spare(name: str) -> bool:
    """Whether it is named as an old copy or a sparring partner."""
    return is_old(name) or not _SPARRING_WORDS.isdisjoint(_words(name))


def _words(name: str) -> list[str]:
    """`Bot` and `Test` in BotTest.java, but no `test` in latest.py."""
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W\dA-Za-z_]+", name)]
