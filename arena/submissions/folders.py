"""Whether a folder is one bot or a folder of bots, and what in a folder of bots was handed in."""

import contextlib
import os
import re
from pathlib import Path

from arena.submissions import zips
from arena.submissions.entrant import BotUnusable
from arena.submissions.entry_points import MAIN_STEMS, PROJECT_FILES, USUAL_STEMS, can_start, stem_of, uses
from arena.submissions.files import (
    OTHER_LANGUAGES,
    bot_files,
    children,
    is_document,
    is_program,
    is_source,
    source_text,
    suffix,
)
from arena.submissions.submission import FOREIGN_ARCHIVES, has_manifest, is_zip

# Files that someone surely meant as a bot, so that they are reported if they cannot play.
_HANDED_IN = OTHER_LANGUAGES | FOREIGN_ARCHIVES | {".zip", ".exe"}
_NEVER_BOTS = ("node_modules", "__init__.py")
_PARTS_OF_A_BOT = ("src", "test", "tests")
_READS_INPUT = re.compile(r"\b(stdin|input\(|arena\.sdk|System\.in|cin\b|readline|jq\b)", re.IGNORECASE)


def submissions_in(folder: Path) -> list[Path]:
    """What in a folder was meant as a bot, whether or not it can play."""
    visible = [path for path in children(folder) if not path.name.startswith(".")]
    return [path for path in visible if path.name not in _NEVER_BOTS and _looks_handed_in(path)]


def is_one_bot(path: Path) -> bool:
    """Whether a path on the command line is a bot, as opposed to a folder of bots."""
    if not os.path.isdir(path) or _declares_itself(path):
        return True
    inside = submissions_in(path)
    if any(map(_is_packaged_bot, inside)):
        return False
    programs = [child for child in inside if can_start(child)]
    if mains := _mains(path):
        others = [child for child in inside if child not in mains]
        stands_alone = not any(uses(main, other) for main in mains for other in others)
        has_rivals = any(_READS_INPUT.search(source_text(other)) for other in programs if other not in mains)
        return len({suffix(main.name) for main in mains} - {""}) <= 1 and not (stands_alone and has_rivals)
    if not programs:
        return path / "src" in inside
    first = programs[0]
    if len(programs) > 1:
        # One program that imports all the others is a bot with its helpers.
        return any(all(uses(top, other) for other in programs if other != top) for top in programs)
    if any(os.path.isdir(child) and child.name not in _PARTS_OF_A_BOT for child in inside):
        return any(uses(first, child) for child in inside)
    has_helpers = any(suffix(child.name) == suffix(first.name) for child in inside if child != first)
    has_usual_name = stem_of(first.name) in (*USUAL_STEMS, path.name.lower())
    return has_helpers or has_usual_name or os.path.exists(path / "requirements.txt")


def holds_only_other_bots(folder: Path) -> bool:
    """Whether this is a folder of several bots beyond doubt, having no main file or manifest of its own."""
    if _declares_itself(folder) or _mains(folder):
        return False
    inside = submissions_in(folder)
    return len(inside) > 1 and any(map(_is_packaged_bot, inside))


def _looks_handed_in(path: Path) -> bool:
    if not os.access(path, os.R_OK):
        return not is_document(path.name)
    if os.path.isdir(path):
        files = bot_files(path).values()
        return has_manifest(path) or any(is_source(file.name) or _looks_handed_in(file) for file in files)
    return os.path.isfile(path) and (suffix(path.name) in _HANDED_IN or is_program(path))


def _is_packaged_bot(path: Path) -> bool:
    """Whether a subfolder or zip is a bot in its own right, not a package or a model of the bot above."""
    if is_zip(path):
        with contextlib.suppress(BotUnusable, OSError):
            return any(map(is_source, zips.member_names(path)))
        return True
    if _declares_itself(path):
        return True
    is_part = path.name in _PARTS_OF_A_BOT or os.path.exists(path / "__init__.py")
    return not is_part and bool(_mains(path))


def _declares_itself(folder: Path) -> bool:
    return has_manifest(folder) or any(os.path.isfile(folder / name) for name in PROJECT_FILES)


def _mains(folder: Path) -> list[Path]:
    return [file for file in children(folder) if stem_of(file.name) in MAIN_STEMS and can_start(file)]
