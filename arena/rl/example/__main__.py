"""Train for a while, and write the result as a bot."""

import shutil
import time
from pathlib import Path

import click
import numpy as np

from arena.processes.system import shell
from arena.rl.example import player
from arena.rl.example.training import Trainer
from arena.submissions.scaffolds import is_taken
from arena.text import printable

_FIRST_RATE = 0.004
_SECONDS_BETWEEN_REPORTS = 10


@click.command()
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--deals", type=click.IntRange(1), default=50_000, show_default=True, help="How many to play.")
@click.option("--seed", type=click.IntRange(0), default=1, show_default=True)
def main(folder: Path, deals: int, seed: int) -> None:
    """Train a bot by self-play, and write it into the new folder FOLDER."""
    shown = shell.quote(printable(str(folder)))
    if is_taken(folder):
        raise click.UsageError(f"{shown} already exists and is not overwritten; choose another path")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise click.UsageError(f"cannot write {shown}: {error.strerror}; choose another path") from None
    trainer = Trainer(seed)
    began = reported = time.monotonic()
    while trainer.deals < deals:
        trainer.improve(_FIRST_RATE * (1 - trainer.deals / deals))
        if time.monotonic() > reported + _SECONDS_BETWEEN_REPORTS:
            reported = time.monotonic()
            click.echo(f"{trainer.deals:,} of {deals:,} deals, {reported - began:.0f} s", err=True)
    np.savez(folder / "weights.npz", *trainer.actor.layers)
    shutil.copyfile(player.__file__, folder / "main.py")
    click.echo(
        f"Wrote a bot that has played {trainer.deals:,} deals.\n\nNext:\n  arena match {shown} builtin:greedy"
    )


if __name__ == "__main__":
    main()
