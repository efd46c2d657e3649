"""`arena tournament`: play the bots and print the leaderboard."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import click

from arena.cli import options
from arena.cli.course_options import roster_option
from arena.cli.ladder import climb, watched
from arena.cli.plans import GAMES_A_PAIRING, MOST_GAMES_TO_DECIDE, plan_from
from arena.cli.running import RunFlags, announce, run_options, warn
from arena.errors import ArenaError
from arena.ratings.sequential import DEFAULT_MARGIN
from arena.report.leaderboard import live_table, render_leaderboard
from arena.report.progress import Progress
from arena.report.rewriting import Rewriter
from arena.results.standings import read_standings
from arena.results.writer import Writer
from arena.runs.entrants import recognised
from arena.runs.run import Outcome, too_few_bots
from arena.schedules.ladder import MOST_GAMES_A_VERSION
from arena.schedules.tournament import Plan, Tournament
from arena.submissions.discovery import find_bots
from arena.submissions.errors import Excluded
from arena.submissions.examples import known_name
from arena.submissions.field import Field
from arena.submissions.roster import read_roster
from arena.text import shorten


@click.command("tournament")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option(
    "--games",
    type=options.whole_number(1),
    metavar="N",
    help=f"Games for each pairing, rounded up to even (default {GAMES_A_PAIRING}).",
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
    f"round robin; for --decide, {MOST_GAMES_TO_DECIDE:,}. With --watch, the games that one version "
    f"may be given (default {MOST_GAMES_A_VERSION:,}, or ten times as many single deals).",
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
@roster_option
@click.option(
    "--watch", is_flag=True, help="Keep going as a ladder: bots join, change and leave with their files."
)
@click.option(
    "--report",
    type=click.Path(path_type=Path),
    metavar="PAGE",
    help="Keep this page up to date, as `arena report --public` writes it.",
)
@options.by_option
@options.anchor_option
@options.crosstable_option
@run_options
def command(
    paths: tuple[str, ...],
    partners: str,
    cards: str,
    anchor: str | None,
    crosstable: bool,
    roster: Path | None,
    report: Path | None,
    **rest: Any,
) -> None:
    """Play full games between bots, and print the leaderboard.

    Each PATH is a folder of bots, one bot, or builtin:NAME for an example bot. A lone PATH is a folder, or
    a zip, of bots. `arena list` shows how they are read.
    """
    format, watch = "deal" if rest["deals"] else "game", rest["watch"]
    if watch and rest["cluster"]:
        raise ArenaError("--watch plays on this machine only: leave --cluster out")
    if watch and (rest["games"] or (rest["deals"] or 0) > 1):
        warn("warning: a ladder decides how often a pairing meets; --budget N limits a bot's games")
    planning = ("games", "deals", "schedule", "decide", "margin", "budget", "by", "watch")
    plan = plan_from(**{key: rest.pop(key) for key in planning})
    flags = RunFlags(**rest)
    people = read_roster(roster) if roster else []
    found = find_bots(paths, results=flags.out, forgiving=watch)
    arguments = {"command": "tournament", **vars(plan), "watch": watch}
    with flags.open_writer(format, partners=partners, cards=cards) as writer:
        announce(field := recognised(found, writer, people))
        anchor = anchor and known_name(anchor, [hand_in.name for hand_in in field.hand_ins])
        with closing(Rewriter(writer, report, warn, by=plan.by, anchor=anchor, current=watch)) as page:
            if watch:
                _check_anchor(anchor, [hand_in.name for hand_in in field.hand_ins])
                folders = watched(paths, field, flags, writer.path, roster)
                climb(writer, folders, flags, plan, arguments, page.see)
                schedule, interrupted = None, True
            else:
                schedule, interrupted = _play(writer, paths, field, flags, plan, anchor, arguments, page.see)
        if schedule or (watch and any(bot.active for bot in writer.bots().values())):
            if anchor and not writer.can_anchor(anchor):
                warn(
                    f"warning: the anchor {anchor} was benched or removed, so the mean rating is 1500 instead"
                )
                anchor = None
            standings = read_standings(writer, by=plan.by, anchor=anchor, current=watch)
            decision = schedule.decision(standings.table) if schedule else None
            render_leaderboard(standings, flags.style, crosstable, decision).print()
            page.finish()
    if interrupted:
        flags.exit_interrupted(writer.path)


def _play(
    writer: Writer,
    paths: Sequence[str],
    field: Field,
    flags: RunFlags,
    plan: Plan,
    anchor: str | None,
    arguments: Mapping[str, object],
    on_state: Callable[[object], None],
) -> Outcome[Tournament]:
    if len(names := [hand_in.name for hand_in in field.hand_ins]) < 2:
        raise too_few_bots(names, [Excluded(one.name, one.problem) for one in field.refused])

    def make_schedule(ids: Mapping[str, int]) -> Tournament:
        _check_anchor(anchor, list(ids))
        return Tournament(writer, ids, plan)

    def describe(now: Tournament) -> Progress:
        on_state(now.played)
        total = None if plan.decide else now.total
        unit = "games" if writer.settings.whole_games else "single deals"
        return Progress(
            now.played, total, unit, standings=lambda: live_table(read_standings(writer, by=plan.by))
        )

    # Folders of bots also hold the submissions that were excluded.
    folders = [Path(path).absolute() for path in paths if os.path.exists(path)]
    return flags.play(writer, field, arguments, make_schedule, describe, also_hide=folders)


def _check_anchor(anchor: str | None, names: Sequence[str]) -> None:
    if anchor is not None and anchor not in names:
        raise ArenaError(f"--anchor {anchor!r} does not play; choose from {shorten(', '.join(names), 300)}")
