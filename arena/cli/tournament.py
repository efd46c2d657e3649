"""`arena tournament`: play the bots and print the leaderboard."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click

from arena.cli import options
from arena.cli.running import RunFlags, announce, run_options, warn
from arena.errors import ArenaError
from arena.report.leaderboard import live_table, render_leaderboard
from arena.report.progress import Progress
from arena.results.standings import read_standings
from arena.runs.run import too_few_bots
from arena.schedules.tournament import Plan, Tournament
from arena.submissions.discovery import find_bots
from arena.submissions.errors import Excluded
from arena.submissions.examples import known_name
from arena.text import shorten

_GAUNTLET = "gauntlet:"


@click.command("tournament")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option(
    "--games",
    type=options.whole_number(1),
    default=10,
    metavar="N",
    help="Games for each pairing, rounded up to even (default 10).",
)
@click.option(
    "--schedule", default="round-robin", metavar="S", help="round-robin (default), gauntlet:NAME or adaptive."
)
@click.option(
    "--budget",
    type=options.whole_number(2),
    metavar="N",
    help="Games in all, for the adaptive schedule. Default: as many as a round robin.",
)
@click.option(
    "--partners",
    type=click.Choice(["same", "mixed"]),
    default="same",
    help="Whether a bot partners itself (default) or other bots.",
)
@options.anchor_option
@options.crosstable_option
@run_options
def command(
    paths: tuple[str, ...],
    games: int,
    schedule: str,
    budget: int | None,
    partners: str,
    anchor: str | None,
    crosstable: bool,
    **shared: Any,
) -> None:
    """Play full games between bots, and print the leaderboard.

    Each PATH is a folder of bots, one bot, or builtin:NAME for an example bot. A lone PATH is a folder, or
    a zip, of bots. `arena list` shows how they are read.
    """
    flags, plan = RunFlags(**shared), _plan(games, schedule, budget)
    announce(field := find_bots(paths, results=flags.out))
    names = [hand_in.name for hand_in in field.hand_ins]
    if len(names) < 2:
        raise too_few_bots(names, [Excluded(one.name, one.problem) for one in field.refused])
    anchor = anchor and known_name(anchor, names)
    with flags.open_writer("game", partners) as writer:

        def make_schedule(ids: Mapping[str, int]) -> Tournament:
            if anchor is not None and anchor not in ids:
                raise ArenaError(
                    f"--anchor {anchor!r} does not play; choose from {shorten(', '.join(ids), 300)}"
                )
            return Tournament(writer, ids, plan)

        def describe(now: Tournament) -> Progress:
            return Progress(
                now.played, now.total, "games", standings=lambda: live_table(read_standings(writer))
            )

        # Folders of bots also hold the submissions that were excluded.
        folders = [Path(path).absolute() for path in paths if os.path.exists(path)]
        run = flags.play(
            writer, field, {"command": "tournament", **vars(plan)}, make_schedule, describe, also_hide=folders
        )
        if any(bot.label == anchor and bot.benched_at for bot in writer.bots().values()):
            warn(f"warning: the anchor {anchor} was benched, so the mean rating is 1500 instead")
            anchor = None
        if run.schedule:
            render_leaderboard(read_standings(writer, anchor=anchor), flags.style, crosstable).print()
    if run.interrupted:
        flags.exit_interrupted(writer.path)


def _plan(games: int, schedule: str, budget: int | None) -> Plan:
    meetings = (games + 1) // 2
    if schedule == "adaptive":
        return Plan(meetings, adaptive=True, budget=budget and budget // 2)
    if budget is not None:
        raise ArenaError("--budget is for --schedule adaptive; other schedules take --games for each pairing")
    if schedule.startswith(_GAUNTLET):
        return Plan(meetings, gauntlet=schedule.removeprefix(_GAUNTLET))
    if schedule != "round-robin":
        raise ArenaError(f"no schedule {schedule!r}: choose round-robin, gauntlet:NAME or adaptive")
    return Plan(meetings)
