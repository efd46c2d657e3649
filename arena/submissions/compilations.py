"""The files that are compiled with an entry point, and for Java the class that is started."""

import re

from arena.submissions import kinds
from arena.submissions.hand_in import Compilation
from arena.submissions.imports import Programs
from arena.submissions.kinds import HEADERS, base, parent, stem
from arena.submissions.sources import Source

_JAVA_TYPE = r"(?:class|record|enum|interface)\s+([\w$]+)"
_JAVA_LANDMARK = re.compile(rf"[{{}}]|(?<![\w$.])(public\s+(?:[a-z-]+\s+)*?)?{_JAVA_TYPE}|(void\s+main\s*\()")


def compilation_of(entry: str, programs: Programs) -> Compilation | None:
    source = programs[entry]
    if not source.is_compiled:
        return None
    if source.language == "java":
        return _java(source, programs)
    if source.language == "go":
        return _go(source, programs)
    return Compilation("rust", (entry,)) if source.language == "rust" else _c_family(source, programs)


def _companions(entry: Source, programs: Programs, *languages: str) -> list[Source]:
    """Not tests, which need libraries that the bot does not; nor old copies, which define things twice."""
    found = []
    for name, source in programs.sources.items():
        if source is not entry and source.is_compiled and source.language in languages:
            folders = [part for part in parent(name).split("/") if part not in parent(entry.name).split("/")]
            is_set_aside = any(part in ("test", "tests") or kinds.is_old(part) for part in folders)
            is_set_aside = is_set_aside or _is_a_copy(name, programs)
            if not is_set_aside and not programs.needs_test_framework(name):
                found.append(source)
    return found


def _is_a_copy(name: str, programs: Programs) -> bool:
    """As rules_old.c is, beside rules.c."""
    original = re.sub(r"(?i)[ _-]*(old|backup|bak|copy|副本)[ \d()]*(?=\.\w+$)", "", name)
    return original != name and original in programs.sources


def _c_family(entry: Source, programs: Programs) -> Compilation:
    companions = _companions(entry, programs, "c", "cpp")
    helpers = [source.name for source in companions if not source.can_start]
    headers = [name for name, source in programs.sources.items() if source.suffix in HEADERS]
    includers = [entry.name, *helpers, *headers] if helpers else []
    included = {other for name in includers for other in programs.imports(name)}
    sources = (entry.name, *(name for name in helpers if name not in included))
    folders = {name[: found.end()] for name in headers if (found := re.search(r"(^|/)include/", name))}
    return Compilation("c", sources, search_path=tuple(sorted(folders)))


def _go(entry: Source, programs: Programs) -> Compilation:
    helpers = [
        source.name
        for source in _companions(entry, programs, "go")
        if parent(source.name) == parent(entry.name)
        and not source.name.endswith("_test.go")
        and not re.search(r"(?m)^func\s+main\s*\(", source.code.text)
    ]
    if helpers or re.fullmatch(r"(.*/)?[A-Za-z0-9]+\.go", entry.name):
        return Compilation("go", (entry.name, *helpers))
    # Go reads a meaning into names such as bot_test.go and _bot.go.
    plain = f"{parent(entry.name)}arena-main.go"
    return Compilation("go", (plain,), renamed={entry.name: plain})


def _java(entry: Source, programs: Programs) -> Compilation:
    """Of two files with one public class, such as Bot.java and its copy, the nearer to the entry is taken."""
    companions = [
        source for source in _companions(entry, programs, "java") if stem(source.name) != "module-info"
    ]
    companions.sort(key=lambda source: (parent(source.name) != parent(entry.name), len(source.name)))
    files: dict[tuple[str, str], tuple[str, str]] = {}
    main_class = ""
    for source in (entry, *companions):
        public, with_main = _java_classes(source)
        package = _java_package(source)
        # javac wants a public class in a file of its name, and organisers name files after their authors.
        files.setdefault((package, public), (source.name, f"{parent(source.name)}{public}.java"))
        main_class = main_class or package + (with_main or public)
    renamed = {old: new for old, new in files.values() if old != new}
    sources = tuple(new for _, new in files.values())
    return Compilation("java", sources, main_class, _class_path(entry, programs), renamed)


def _java_package(source: Source) -> str:
    package = re.search(r"\bpackage\s+([\w.]+)\s*;", source.code.text)
    return f"{package[1]}." if package else ""


def _java_classes(source: Source) -> tuple[str, str]:
    """The class that its file must be named after, and the one that has `main`, if that is declared."""
    public = with_main = declared = ""
    enclosing: list[str] = []
    has_bare_main = False
    for landmark in _JAVA_LANDMARK.finditer(source.code.text):
        if landmark[0] == "{":
            enclosing.append(declared)
            declared = ""
        elif landmark[0] == "}":
            del enclosing[-1:]
        elif landmark[2]:
            declared = landmark[2]
            if landmark[1] and not enclosing:
                public = public or declared
        elif not enclosing:
            has_bare_main = True
        elif not with_main or enclosing == [public]:
            with_main = "$".join(filter(None, enclosing))
    if has_bare_main:
        # A compact source file is a class of the file's name, which must be one that Java allows.
        return re.sub(r"\W|^(?=\d)", "_", stem(source.name)), ""
    return public or stem(source.name), with_main


def _class_path(entry: Source, programs: Programs) -> tuple[str, ...]:
    """Resources lie where Maven and Gradle keep them, or among the sources, where an IDE finds them."""
    root = parent(entry.name).removesuffix(_java_package(entry).replace(".", "/"))
    above = parent(root.rstrip("/"))
    folders = [f"{above}resources/", f"{root}resources/", f"{above}res/", root]
    present = [folder for folder in folders if any(name.startswith(folder) for name in programs.sources)]
    jars = [name for name in programs.sources if kinds.suffix(name) == ".jar" and "wrapper" not in base(name)]
    return (*present, *jars)
