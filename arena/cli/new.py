"""`arena new`: a bot to begin with."""

from pathlib import Path

import click

from arena.building.toolchains import require_tool
from arena.errors import ArenaError
from arena.outputs import undone_on_failure
from arena.processes.system import shell
from arena.submissions.contents import read_path
from arena.submissions.errors import ToolchainMissing
from arena.submissions.examples import cpp_library
from arena.submissions.kinds import LANGUAGES, suffix
from arena.submissions.scaffolds import TEMPLATE_LANGUAGES, TEMPLATES, copy_shipped, is_taken
from arena.text import printable

_ALIASES = {"py": "python", "js": "javascript", "node": "javascript", "c++": "cpp", "golang": "go"}
_ALIASES |= {"rs": "rust", "sh": "shell", "bash": "shell", "jq": "shell"}


@click.command("new")
@click.argument("path", type=click.Path(path_type=Path))
@click.option("--lang", metavar="L", help=f"One of {', '.join(TEMPLATE_LANGUAGES)}. Default: python.")
def command(path: Path, lang: str | None) -> None:
    """Write a bot to begin with into the new folder PATH."""
    language_of_file = LANGUAGES.get(suffix(path.name))
    language = _language(lang or language_of_file or "python")
    main_file, toolchain = TEMPLATE_LANGUAGES[language]
    source, to_edit = TEMPLATES / language, path / main_file
    if is_taken(path):
        raise ArenaError(f"{printable(str(path))} already exists and is not overwritten; choose another path")
    if language_of_file:
        if language_of_file != language or read_path(source).files.keys() - {main_file, "bot.toml"}:
            folder = printable(str(path.with_suffix("")))
            raise ArenaError(f"the {language} template needs a folder; give a path such as {folder}")
        source, to_edit = source / main_file, path
    with undone_on_failure(path):
        copy_shipped(source, path)
        if language == "cpp":
            copy_shipped(cpp_library(), path / cpp_library().name)

    try:
        if toolchain:
            require_tool(toolchain)
    except ToolchainMissing as missing:
        click.echo(f"warning: this bot {missing}", err=True)
    bot = shell.quote(printable(str(path)))
    click.echo(f"Wrote a {language} bot. Its declare, bury and play are in {printable(str(to_edit))}")
    click.echo(f"\nNext:\n  arena check {bot}\n  arena match {bot} builtin:greedy")


def _language(typed: str) -> str:
    language = _ALIASES.get(typed.lower(), typed.lower())
    if language not in TEMPLATE_LANGUAGES:
        raise ArenaError(
            f"there is no template for {printable(typed)}; choose --lang from "
            f"{', '.join(TEMPLATE_LANGUAGES)}, or see protocol.md for any other language"
        )
    return language
