"""From paths on the command line to named entrants."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from arena.errors import ArenaError
from arena.submissions.entrant import BotUnusable, Entrant, Excluded
from arena.submissions.files import children, is_document, is_litter, is_program
from arena.submissions.folders import holds_only_other_bots, is_one_bot, submissions_in
from arena.submissions.names import distinct_names, name_choices
from arena.submissions.submission import is_zip, open_submission, read_manifest, unwrap
from arena.text import printable

BUILTIN_PREFIX = "builtin:"

_PACKAGE = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class _Found:
    path: Path
    name_choices: list[str]
    problem: str | None = None


def find_bots(paths: Sequence[str]) -> tuple[list[Entrant], list[Excluded]]:
    """The bots at these paths, each a bot or a folder of bots, and the submissions that cannot play."""
    by_path: dict[Path, _Found] = {}
    for text in paths:
        path = _locate(text)
        if len(paths) > 1 and _is_swept_up(path):
            continue
        is_one = text.startswith(BUILTIN_PREFIX) or is_one_bot(path)
        by_path |= {bot.path: bot for bot in ([_named_bot(text)] if is_one else _bots_in(path, text))}
    found = [by_path[path] for path in sorted(by_path)]
    named = dict(zip(distinct_names([bot.name_choices for bot in found]), found, strict=True))
    return (
        [Entrant(name, bot.path) for name, bot in sorted(named.items()) if bot.problem is None],
        [Excluded(name, bot.problem) for name, bot in sorted(named.items()) if bot.problem is not None],
    )


def find_each(paths: Sequence[str]) -> list[Entrant]:
    """One bot for each path, in the order given, under distinct names even if a path is given twice."""
    found = [_named_bot(text) for text in paths]
    names = distinct_names([bot.name_choices for bot in found])
    return [Entrant(name, bot.path) for name, bot in zip(names, found, strict=True)]


def builtin_bots() -> dict[str, Path]:
    """The example bots: inside the package when it came from a wheel, beside it in a checkout."""
    folder = _PACKAGE / "example_bots"
    if not folder.is_dir():
        folder = _PACKAGE.parent / "example_bots"
    return {path.name: path for path in children(folder) if path.is_dir()}


def _locate(text: str) -> Path:
    if text.startswith(BUILTIN_PREFIX):
        builtins = builtin_bots()
        if path := builtins.get(text.removeprefix(BUILTIN_PREFIX)):
            return path
        raise ArenaError(f"there is no {printable(text)}; the example bots are {', '.join(builtins)}")
    if not os.path.exists(text):
        if text in builtin_bots():
            mend = f"for the example bot, write {BUILTIN_PREFIX}{text}"
        else:
            mend = "check the path, or make a folder of bots with `arena init`"
        raise ArenaError(f"{printable(text) or 'an empty path'} does not exist; {mend}")
    # Links are not resolved, so that a bot keeps the name under which it was entered.
    return Path(text).resolve() if ".." in Path(text).parts else Path(text).absolute()


def _is_swept_up(path: Path) -> bool:
    """Whether this is no bot but something that `bots/*` brought along."""
    return is_litter(path.name) or (os.path.isfile(path) and is_document(path.name) and not is_program(path))


def _named_bot(text: str) -> _Found:
    path = _locate(text)
    if holds_only_other_bots(path):
        example = printable(os.path.join(text, submissions_in(path)[0].name))
        raise ArenaError(f"{printable(text)} is a folder of bots; name one of them, such as {example}")
    bot = _examine(path)
    if bot.problem is not None:
        raise ArenaError(f"{printable(text)}: {bot.problem}")
    if text.startswith(BUILTIN_PREFIX):
        return _Found(bot.path, [bot.name_choices[0], text])
    return bot


def _bots_in(folder: Path, text: str) -> list[_Found]:
    if not os.access(folder, os.R_OK | os.X_OK):
        raise ArenaError(f"cannot read the folder {printable(text)}; check its permissions")
    found = [_examine(path) for path in submissions_in(folder)]
    if not found:
        raise ArenaError(f"{printable(text)} holds no bots; add some, or the examples with `arena init`")
    return found


def _examine(path: Path) -> _Found:
    try:
        inner = unwrap(path)
        manifest = read_manifest(inner) if is_zip(inner) else open_submission(inner).manifest
    except BotUnusable as error:
        return _Found(path, name_choices(path, None), str(error))
    except OSError as error:
        return _Found(path, name_choices(path, None), f"cannot be read: {error.strerror}")
    return _Found(path, name_choices(path, manifest.name))
