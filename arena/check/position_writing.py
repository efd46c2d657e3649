"""A marked move, written as a position."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from arena.analysis.findings import Findings, Mark
from arena.judge.rule_files import PRESETS
from arena.outputs import write_whole
from arena.processes.system import shell
from arena.report.analysis import position_lines
from arena.text import counted, printable
from arena.tractor.cards import spell
from arena.tractor.events import PlayEvent
from arena.tractor.seeds import derive

_WIDTH = 100


def save_positions(folder: Path, findings: Findings, bot: str) -> str:
    """Says what it did. Files are named by their cards, and none is overwritten: it may have been edited."""
    new = 0
    for mark in findings.worst:
        request = mark.decision.request
        tag = derive(3, spell(request["hand"]), request["id"], str(mark.deck.deal["hands"])).hex()
        path = folder / f"{mark.decision.kind}-{tag}.toml"
        if not path.exists():
            text = position_text(mark, findings.bot, findings.coach)
            write_whole(path, text.encode(), mend="give --save another folder")
            new += 1
    if not findings.worst:
        return "No position was saved, as no move stood out."
    kept = f" ({len(findings.worst) - new} were there already)" if new < len(findings.worst) else ""
    command = shell.join(["arena", "check", bot, "--positions", str(folder)])
    return f"Saved {counted(new, 'position')}{kept}, each forbidding the move played. To test: {command}"


def position_text(mark: Mark, bot: str, coach: str) -> str:
    decision, deck = mark.decision, mark.deck
    played, advised = (spell(cards) or "pass" for cards in (decision.played, decision.advised))
    where = f"Game {mark.game}, deal {deck.deal['number']}, request {decision.request['id']}"
    comments = [
        f"{where}: {bot} chose {played}, and {coach} {advised}, which is {mark.cost.mean:.1f} points better.",
        *(line.plain[1:] for line in position_lines(deck.view(decision), _WIDTH)),
    ]
    lines = [*(f"# {printable(comment)}" for comment in comments), ""]
    lines += [f'forbidden = ["{played}"]', f'# wanted = ["{advised}"]', "", *_fields(mark)]
    return "\n".join(lines) + "\n"


def _fields(mark: Mark) -> Iterator[str]:
    deck, request = mark.deck, mark.decision.request
    view, events = deck.view(mark.decision), deck.seen_before(mark.decision)
    yield f"seat = {view.seat}"
    if deck.deal["starter"] is not None:
        yield f"starter = {deck.deal['starter']}"
    yield f"levels = {list(view.levels)}"
    yield f'hand = "{spell(view.trump.sort(view.hand)[::-1])}"'
    if request["type"] == "declare":
        yield f"drawn = {request['drawn']}"
    declared = [
        f"{one['seat']}: {spell(one['cards'])} at {one['drawn']}"
        for one in events
        if one["type"] == "declare"
    ]
    yield f"declared = {json.dumps(declared)}  # the seat, its cards, and how many the table had drawn"
    yield from (
        f'turned = "{spell(one["exposed"])}"' for one in events if one["type"] == "trump" and one["exposed"]
    )
    if view.buried:
        yield f'buried = "{spell(view.buried)}"'
    if plays := [event for event in events if event["type"] == "play"]:
        yield "tricks = ["
        for at in range(0, len(plays), 4):
            yield f'    "{_trick(plays[at : at + 4])}",  # led by seat {plays[at]["seat"]}'
        yield "]"
    drawn = view.hand if view.phase == "declare" else deck.deal["hands"][view.seat]
    talon = deck.deal["talon"] if view.seat == view.starter and view.phase != "declare" else ()
    yield from ("", "# The order of drawing, and the seed of the bot's random choices. Both may be left out.")
    yield f'order = "{spell([*drawn, *talon])}"'
    yield f"seed = {mark.seed}"
    if PRESETS.get(deck.rules.name) != deck.rules:
        yield from ("", "[rules]")
        yield from (
            f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in deck.rules.as_dict().items()
        )
    elif deck.rules.name != "classic":
        yield from ("", "[rules]", f'base = "{deck.rules.name}"')


def _trick(plays: Sequence[PlayEvent]) -> str:
    return " | ".join(
        (f"{spell([*play['cards'], *play['withdrawn']])} > " if "withdrawn" in play else "")
        + spell(play["cards"])
        for play in plays
    )
