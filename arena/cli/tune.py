"""`arena tune`: find better values for a bot's parameters."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import click

from arena.cli import options
from arena.cli.match import margin_option, play_match
from arena.cli.running import RunFlags, announce, run_options, warn
from arena.errors import ArenaError
from arena.report.faults import as_typed
from arena.report.progress import Progress
from arena.report.tuning import render_tuning, values_so_far
from arena.results.tuning import Range, Tuning
from arena.schedules.tuning import Tuner, check_it_continues
from arena.submissions.discovery import find_each
from arena.submissions.field import Field
from arena.submissions.hand_in import HandIn, Variant
from arena.submissions.parameters import existing, spell_all
from arena.submissions.rewriting import manifest_path, write_values
from arena.text import printable

_DEALS_A_PARAMETER, _FEWEST_DEALS, _MOST_DEALS = 1000, 3000, 30_000
_FEWEST_DEALS_TO_CONFIRM = 200


@click.command("tune")
@click.argument("bot")
@click.option("--against", metavar="BOT", help="Tune it to beat this bot. Default: itself, which is quicker.")
@click.option(
    "--deals",
    type=options.whole_number(1),
    metavar="N",
    help="Deals to tune on, before the closing match. Default: 1,000 a parameter, from 3,000 to 30,000.",
)
@click.option("--only", multiple=True, metavar="KEY", help="Tune only this parameter. May be repeated.")
@click.option(
    "--write", is_flag=True, help="Put the tuned values into its bot.toml, unless they prove worse."
)
@margin_option
@click.option(
    "--max-deals",
    type=options.whole_number(1),
    metavar="N",
    help="End the closing match, undecided, after N deals. Default: as many as were tuned on.",
)
@run_options
def command(
    bot: str,
    against: str | None,
    deals: int | None,
    only: tuple[str, ...],
    write: bool,
    margin: float,
    max_deals: int | None,
    **shared: Any,
) -> None:
    """Tune those of BOT's [params] that have a range, then play the result against BOT on fresh cards.

    With the same --out it goes on where it stopped, also to a larger --deals.
    """
    flags = RunFlags(**shared)
    field = Field(find_each([bot, *([against] if against else [])], results=flags.out))
    untuned = field.hand_ins[0]
    ranges = _ranges(untuned, only)
    manifest = manifest_path(untuned) if write else None
    total = deals or min(max(_DEALS_A_PARAMETER * len(ranges), _FEWEST_DEALS), _MOST_DEALS)
    announce(field)
    with flags.open_writer("deal", is_match=True) as writer:
        check_it_continues(writer, field.hand_ins, ranges)

        def make_schedule(ids: Mapping[str, int]) -> Tuner:
            third = ids[field.hand_ins[1].name] if against else None
            return Tuner(writer, Tuning(ids[untuned.name], third, ranges), total)

        def describe(now: Tuner) -> Progress:
            return Progress(now.played, max(total, now.played), "deals", remark=values_so_far(now))

        run = flags.play(writer, field, {"command": "tune", "deals": total}, make_schedule, describe)
        tuner, played = run.schedule, None
        if tuner:
            tuner.store()
        if tuner and not run.interrupted:
            warn("The closing match: tuned against untuned, on fresh cards.")
            cap = max_deals or max(tuner.played, _FEWEST_DEALS_TO_CONFIRM)
            tuned = _with_values(untuned, tuner.best)
            played = play_match(flags, writer, tuned, untuned, deals=None, margin=margin, max_deals=cap)
    if tuner and played and played.result:
        render_tuning(ranges, tuner, *played.result, flags.style).print()
    if not (tuner and played and played.result) or played.interrupted:
        flags.exit_interrupted(writer.path)
    elif manifest and played.result[0].test.verdict == "worse":
        warn(f"{as_typed(manifest)} is left as it was, since the tuned values proved worse.")
    elif manifest:
        write_values(manifest, tuner.best)
        warn(f"Wrote the tuned values into {as_typed(manifest)}.")


def _ranges(hand_in: HandIn, only: Sequence[str]) -> dict[str, Range]:
    parameters = hand_in.reading.manifest.params
    wanted = [key.strip() for keys in only for key in keys.split(",")]
    ranges = {
        key: Range(value, *room)
        for key, value in hand_in.params.items()
        if (room := parameters[key].room) and not isinstance(value, str)
    }
    problem = "" if ranges else "has no parameter with a `min` and a larger `max` to tune"
    for key in wanted:
        if key not in ranges:
            problem = f"has no range for `{key}`" if key in parameters else f"has no parameter `{key}`"
    if problem:
        raise ArenaError(printable(f"{hand_in.name} {problem}; {existing(parameters)}"))
    return {key: one for key, one in ranges.items() if key in wanted or not wanted}


def _with_values(hand_in: HandIn, values: Mapping[str, float]) -> HandIn:
    params, defaults = {**hand_in.params, **values}, hand_in.reading.manifest.params
    typed = {key: value for key, value in params.items() if key in values or value != defaults[key].value}
    revision = hand_in.variant.exact_suffix.partition(",")[0] if hand_in.variant else ""
    suffix = revision + spell_all(typed)
    variant = Variant(suffix, suffix, params, hand_in.plain_name)
    return replace(hand_in, name=f"{hand_in.name} (tuned)", variant=variant)
