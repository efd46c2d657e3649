"""`arena init`: a folder of example bots."""

from pathlib import Path

import click

from arena.outputs import undone_on_failure
from arena.processes.system import shell
from arena.submissions.examples import builtin_bots
from arena.submissions.scaffolds import copy_shipped, is_taken
from arena.text import printable


@click.command("init")
@click.argument("folder", metavar="[DIR]", default="bots", type=click.Path(path_type=Path))
def command(folder: Path) -> None:
    """Copy the example bots into DIR (default: bots)."""
    examples = builtin_bots()
    kept = [name for name in examples if is_taken(folder / name)]
    added = [name for name in examples if name not in kept]
    for name in added:
        with undone_on_failure(folder / name):
            copy_shipped(examples[name], folder / name)

    shown = printable(str(folder)).removesuffix("/") + "/"
    if added:
        click.echo(f"Added to {shown}: {', '.join(added)}")
    if kept:
        click.echo(f"Already in {shown} and left as they are: {', '.join(kept)}")
    click.echo(
        f"\nNext:\n  arena tournament {shell.quote(shown)}\n"
        f"  arena new {shell.quote(shown + 'mine')} --lang python"
    )
