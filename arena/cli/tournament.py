"""`arena tournament`: play the bots and print the leaderboard."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click

from arena.cli import options
from arena.cli.running import RunFlags, announce, run_options, warn
from arena.errors import ArenaError
from arena.ratings.sequential import DEFAULT_MARGIN
from arena.report.leaderboard import live_table, render_leaderboard
from arena.report.progress import Progress
from arena.results.standings import read_standings
from arena.runs.run import too_few_bots
from arena.schedules.tournament import MOST_GAMES, Plan, Tournament
from arena.submissions.discovery import find_bots
from arena.submissions.errors import Excluded
from arena.submissions.examples import known_name
from arena.text import shorten

_GAUNTLET = "gauntlet:"
_GAMES_A_PAIRING = 10
_MOST_GAMES_TO_DECIDE = 100_000


@click.command("tournament")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option(
    "--games",
    type=options.whole_number(1),
    metavar="N",
    help=f"Games for each pairing, rounded up to even (default {_GAMES_A_PAIRING}).",
)
@click.option(
    "--deals",
    type=options.whole_number(1),
    metavar="N",
    help="Play single deals instead of games: N for each pairing, each twice. The quickest way to rank.",
)
@click.option("--schedule", metavar="S", help="round-robin (default), gauntlet:NAME or adaptive.")
@click.option(
    "--decide",
    type=options.whole_number(1),
    metavar="K",
    help="Play on, where it teaches most, until the first K places are settled. "
    "With --deals 1, in single deals.",
)
@click.option(
    "--margin",
    type=options.amount,
    metavar="LEVELS",
    help=f"For --decide: bots closer than this, in levels a deal, are equal (default {DEFAULT_MARGIN}).",
)
@click.option(
    "--budget",
    type=options.whole_number(2),
    metavar="N",
    help="Games in all; a single deal played twice is two. Default: for the adaptive schedule, as many as a "
    f"round robin; for --decide, {_MOST_GAMES_TO_DECIDE:,}.",
)
@click.option(
    "--partners",
    type=click.Choice(["same", "mixed"]),
    default="same",
    help="Whether a bot partners itself (default) or other bots.",
)
@click.option(
    "--cards",
    type=click.Choice(["paired", "fresh"]),
    default="paired",
    help="Whether both games of a pair have the same cards (default), or no deck is dealt twice.",
)
@options.by_option
@options.anchor_option
@options.crosstable_option
@run_options
def command(
    paths: tuple[str, ...], partners: str, cards: str, anchor: str | None, crosstable: bool, **rest: Any
) -> None:
    """Play full games between bots, and print the leaderboard.

    Each PATH is a folder of bots, one bot, or builtin:NAME for an example bot. A lone PATH is a folder, or
    a zip, of bots. `arena list` shows how they are read.
    """
    format = "deal" if rest["deals"] else "game"
    plan = _plan(
        **{key: rest.pop(key) for key in ("games", "deals", "schedule", "decide", "margin", "budget", "by")}
    )
    flags = RunFlags(**rest)
    announce(field := find_bots(paths, results=flags.out))
    names = [hand_in.name for hand_in in field.hand_ins]
    if len(names) < 2:
        raise too_few_bots(names, [Excluded(one.name, one.problem) for one in field.refused])
    anchor = anchor and known_name(anchor, names)
    with flags.open_writer(format, partners=partners, cards=cards) as writer:

        def make_schedule(ids: Mapping[str, int]) -> Tournament:
            if anchor is not None and anchor not in ids:
                raise ArenaError(
                    f"--anchor {anchor!r} does not play; choose from {shorten(', '.join(ids), 300)}"
                )
            return Tournament(writer, ids, plan)

        def describe(now: Tournament) -> Progress:
            total, unit = None if plan.decide else now.total, "games" if format == "game" else "single deals"
            return Progress(
                now.played, total, unit, standings=lambda: live_table(read_standings(writer, by=plan.by))
            )

        # Folders of bots also hold the submissions that were excluded.
        folders = [Path(path).absolute() for path in paths if os.path.exists(path)]
        arguments = {"command": "tournament", **vars(plan)}
        run = flags.play(writer, field, arguments, make_schedule, describe, also_hide=folders)
        if any(bot.label == anchor and bot.benched_at for bot in writer.bots().values()):
            warn(f"warning: the anchor {anchor} was benched, so the mean rating is 1500 instead")
            anchor = None
        if run.schedule:
            standings = read_standings(writer, by=plan.by, anchor=anchor)
            render_leaderboard(
                standings, flags.style, crosstable, run.schedule.decision(standings.table)
            ).print()
    if run.interrupted:
        flags.exit_interrupted(writer.path)


def _plan(
    games: int | None,
    deals: int | None,
    schedule: str | None,
    decide: int | None,
    margin: float | None,
    budget: int | None,
    by: str | None,
) -> Plan:
    if games and deals:
        raise ArenaError("--games plays whole games and --deals single ones: give only one")
    for flag, asked in (("--games", games), ("--deals", deals and 2 * deals), ("--budget", budget)):
        if asked and asked > MOST_GAMES:
            raise ArenaError(
                f"{flag} asks for {asked - MOST_GAMES:,} more games than the {MOST_GAMES:,} "
                "that a run may have"
            )
    if margin is not None and not decide:
        raise ArenaError("--margin is for --decide K: give that too")
    meetings = deals or ((games or _GAMES_A_PAIRING) + 1) // 2
    if decide:
        if schedule not in (None, "adaptive"):
            raise ArenaError("--decide chooses its own pairings: leave --schedule out")
        pairs, within = (budget or _MOST_GAMES_TO_DECIDE) // 2, DEFAULT_MARGIN if margin is None else margin
        return Plan(meetings, adaptive=True, budget=pairs, by=by, decide=decide, margin=within)
    if schedule == "adaptive":
        return Plan(meetings, adaptive=True, budget=budget and budget // 2, by=by)
    if budget is not None:
        raise ArenaError(
            "--budget is for --schedule adaptive and --decide; other schedules take --games for each pairing"
        )
    if schedule and schedule.startswith(_GAUNTLET):
        return Plan(meetings, gauntlet=schedule.removeprefix(_GAUNTLET), by=by)
    if schedule not in (None, "round-robin"):
        raise ArenaError(f"no schedule {schedule!r}: choose round-robin, gauntlet:NAME or adaptive")
    return Plan(meetings, by=by)
