"""Why files hold no bot, and what their author should do."""

from collections.abc import Collection

from arena.submissions import kinds
from arena.submissions.kinds import LANGUAGES, OTHER_LANGUAGES, base, stem, suffix
from arena.text import listed

_BY_SUFFIX = {
    ".ipynb": "is a notebook: hand in its code as a .py file, as `jupyter nbconvert --to script` writes it",
    **dict.fromkeys(
        (".7z", ".bz2", ".gz", ".rar", ".tar", ".tgz", ".xz"),
        "is an archive that the arena cannot open: unpack it, or hand in a zip",
    ),
    **dict.fromkeys(
        OTHER_LANGUAGES,
        "is in a language that the arena does not start by itself: put it in a folder with a bot.toml that "
        "has `run`, and `build` if need be; or if it is a script, give it a #! line",
    ),
    ".exe": "is a Windows program: hand in its source code",
    **dict.fromkeys((".bat", ".cmd", ".ps1"), "is a Windows script: hand in the program that it starts"),
    ".class": "is a compiled class: hand in its source code, or a .jar that can be run",
    **dict.fromkeys((".lnk", ".url", ".webloc"), "is a shortcut: hand in what it leads to"),
}
_ADDED_SUFFIXES = (".txt", ".rtf", ".docx", ".pdf", ".html")


def mend_for(name: str) -> str | None:
    """For a file that someone surely meant as a bot, and that cannot be one as it is."""
    if suffix(name) in _ADDED_SUFFIXES and suffix(stem(name)) in (*LANGUAGES, ".zip"):
        if suffix(name) == ".txt":
            return f"{name} has .txt after its real extension: rename it to {stem(name)}"
        return f"{name} is a document made from code: hand in {stem(name)} itself, as plain text"
    return f"{name} {_BY_SUFFIX[suffix(name)]}" if suffix(name) in _BY_SUFFIX else None


def why_unplayable(names: Collection[str]) -> str | None:
    """The mend of the file that was most likely meant as the bot, if there is such a file."""
    order = list(_BY_SUFFIX)
    ranked = sorted(names, key=lambda name: order.index(suffix(name)) if suffix(name) in order else -1)
    return next(filter(None, map(mend_for, ranked)), None)


def why_no_bot(names: Collection[str], programs: Collection[str]) -> str:
    """`programs` are those of the names that could be started, were they not chores."""
    if problem := why_unplayable(names):
        return problem
    if code := [name for name in names if suffix(name) in LANGUAGES and name not in programs]:
        return f"has no entry point: there is no main function in {listed(code)}; add one"
    if scripts := [name for name in programs if kinds.is_build_script(name)]:
        return (
            f"{scripts[0]} installs or builds, and is no bot: hand in the bot, and {build_advice(scripts[0])}"
        )
    if programs:
        return f"has only {listed(programs)}, for testing or training: hand in the bot too"
    if not names:
        return "is empty: hand in the bot's source code"
    if all(kinds.is_document(name) or suffix(name) == ".html" for name in names):
        return f"has only {listed(names)}, and no program: hand in the bot's source code too"
    return (
        f"has no entry point among {listed(names)}: add a main file, such as main.py; in another language, "
        "begin the script with a #! line, or add a bot.toml with `run`"
    )


def build_advice(script: str) -> str:
    return f'if the bot needs that script, add a bot.toml with build = "{base(script)}"'
