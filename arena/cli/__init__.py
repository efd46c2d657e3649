"""The `arena` command. Each subcommand is a module with a click `command`, imported only when it runs.

So is click itself, which alone takes several times as long to import as Python does to start.
"""

import gc
import importlib
import os
import sys

from arena import __version__
from arena.cli.streams import ReaderLeft, silence, take_streams
from arena.errors import ArenaError, first_of
from arena.text import printable

FAILED_CHECK, BAD_INPUT, INTERRUPTED, CUT_SHORT = 1, 2, 130, 141

_OVERVIEW = """\
Usage: arena COMMAND [ARGS]...

  The place where programs play Tractor. To begin: `arena init`, then `arena tournament bots/`.
  `arena COMMAND --help` explains a command, and `arena --version` names the release.\
"""
_SECTIONS = {
    "For authors: write a bot": {
        "init": "Make a folder of example bots",
        "new": "Write a bot to begin with, in one of seven languages",
        "check": "Test a bot, or a folder of them, and explain what is wrong",
        "play": "Take a seat yourself",
        "judge": "Rule on positions, or write sample ones, to test your rules code",
        "schema": "Print the protocol's JSON Schema",
    },
    "For authors: make it better": {
        "match": "Is bot A better than bot B?",
        "analyse": "Find where a bot loses its points, and its worst moves",
        "tune": "Find better values for a bot's parameters",
    },
    "For organisers": {
        "list": "Show what in a folder of bots would play, and what not",
        "tournament": "Play a folder of bots and print the leaderboard",
        "leaderboard": "Print the leaderboard of a results file",
        "report": "Write one HTML page with tables and replays",
        "feedback": "Write a private page for each entrant",
    },
    "For both: look into games": {
        "games": "List games, by bot, losses or faults",
        "replay": "Show a game trick by trick",
        "logs": "Show what the bots printed in a game",
        "transcript": "Print the lines that one seat was sent",
        "run": "Start one bot on this stdin and stdout, or under a debugger",
        "export": "Print every game, or every decision, as a line of JSON",
    },
}
_COMMANDS = [name for commands in _SECTIONS.values() for name in commands]
_DO_MORE_THAN_PRINT = ("init", "new", "check", "match", "tournament", "report", "analyse", "tune", "feedback")


def main() -> None:
    # Our matrices are small, and BLAS threads would only take cores from the bots.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    words = sys.argv[1:] or ["--help"]
    if sys.platform == "win32":
        words = _with_wildcards_expanded(words)
    words[0] = "analyse" if words[0] == "analyze" else words[0]
    take_streams(outlive_reader=words[0] in _DO_MORE_THAN_PRINT)
    try:
        try:
            status = _dispatch(words)
        finally:
            sys.stdout.flush()
    except* KeyboardInterrupt:
        status = INTERRUPTED
    except* ReaderLeft:
        status = 0
    except* BrokenPipeError:
        silence(2)
        status = CUT_SHORT
    except* (ArenaError, OSError) as errors:
        status = _refuse(first_of(errors))
    sys.exit(status)


def _with_wildcards_expanded(words: list[str]) -> list[str]:
    """Windows' shells leave that to us. Square brackets are plain there."""
    from glob import glob

    def matches(word: str) -> list[str]:
        return sorted(glob(word.replace("[", "[[]"))) if "*" in word or "?" in word else []

    return [match for word in words for match in matches(word) or [word]]


def _dispatch(words: list[str]) -> int:
    name, *arguments = words
    if name in _COMMANDS:
        return _run(name, arguments)
    if name == "--version":
        print(f"arena {__version__}")
    elif name in ("-h", "--help"):
        print(_OVERVIEW)
        for title, commands in _SECTIONS.items():
            print(f"\n{title}:", *(f"  {name:12} {summary}" for name, summary in commands.items()), sep="\n")
    else:
        from difflib import get_close_matches

        close = sorted(get_close_matches(name, _COMMANDS), key=lambda meant: meant[:3] != name[:3])
        guesses = [f"did you mean `arena {meant}`?" for meant in close]
        raise ArenaError(f"there is no command {name!r}: {guesses[0] if guesses else 'see `arena --help`'}")
    return 0


def _run(name: str, arguments: list[str]) -> int:
    # Importing makes much and frees little. What is frozen is never looked at again, nor taken apart at exit.
    gc.disable()
    import click

    command: click.Command = importlib.import_module(f"{__name__}.{name}").command
    gc.freeze()
    gc.enable()
    settings = {"help_option_names": ["-h", "--help"], "max_content_width": 110}
    try:
        with command.make_context(f"arena {name}", arguments, None, **settings) as context:
            command.invoke(context)
    except click.exceptions.Exit as stop:
        return stop.exit_code
    except click.ClickException as error:
        raise ArenaError(f"{' '.join(error.format_message().split())} See `arena {name} --help`.") from None
    return 0


def _refuse(error: BaseException) -> int:
    try:
        print(f"arena: {printable(str(error))}", file=sys.stderr, flush=True)
    except OSError:
        silence(2)
    return BAD_INPUT
