"""Playing bots against each other in this process."""

from __future__ import annotations

from arena.sdk.bot import Bot
from arena.tractor import CLASSIC, Game, IllegalMove, Rules
from arena.tractor.cards import spell
from arena.tractor.game import events_of
from arena.tractor.limits import (
    DEFAULT_BANK,
    DEFAULT_MOVE_TIME,
    DEFAULT_START_TIME,
    LONGEST_NOTE,
    milliseconds,
)
from arena.tractor.notes import add_notes
from arena.tractor.seeds import bot_seeds, pair_seed
from arena.tractor.view import Requests

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from arena.tractor.requests import Reply, Request


def play_game(
    bots: Sequence[Bot],
    seed: str | int,
    *,
    names: Sequence[str] = ("a", "b", "a", "b"),
    pair: int = 1,
    rules: Rules = CLASSIC,
    format: str = "game",
) -> Game:
    """Play four bots, given by seat, and return the finished game. A bot's illegal move raises `IllegalMove`.

    It is the game that the arena plays under this `--seed` in the `pair`-th pair between bots of these names.
    """
    if not all(isinstance(bot, Bot) for bot in bots) or len(set(map(id, bots))) != 4 or len(bots) != 4:
        raise ValueError("give four separate Bot objects, one for each seat, such as [A(), B(), A(), B()]")
    if len(names) != 4:
        raise ValueError(f"give four names, one for each seat, not {names!r}")
    game_seed = pair_seed(str(seed), names, pair - 1)
    game = Game(game_seed, rules=rules, format=format)
    requests = Requests(game)
    # No clock runs here. Bots are told the arena's default one, untouched.
    move_ms, bank_ms, start_ms = map(
        milliseconds, (DEFAULT_MOVE_TIME, DEFAULT_BANK[format], DEFAULT_START_TIME)
    )
    for seat, bot_seed in enumerate(bot_seeds(game_seed, names)):
        _ask(bots[seat], requests.start(seat, bot_seed, move_ms, bank_ms, start_ms))
    notes = {}
    while not game.reason:
        seat, phase, event_index = game.turn, game.phase, len(game.events)
        reply = _ask(bots[seat], requests.decision(move_ms + bank_ms))
        try:
            game.apply(reply["cards"])
        except IllegalMove as refusal:
            who = f"{type(bots[seat]).__name__}.{phase}() in seat {seat}"
            raise IllegalMove(f"{who} returned [{spell(reply['cards'])}]: {refusal}") from None
        if reply["cards"] and "note" in reply:
            notes[event_index] = reply["note"][:LONGEST_NOTE]
    for seat, bot in enumerate(bots):
        _ask(bot, requests.end(seat, move_ms))
    add_notes(events_of(game), notes)
    return game


def _ask(bot: Bot, request: Request) -> Reply:
    import json

    # Through JSON, so that a bot gets the very types that a pipe gives it, and shares nothing with the game.
    return bot._reply(json.loads(json.dumps(request)))
