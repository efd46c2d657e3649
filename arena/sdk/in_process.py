"""Playing bots against each other in this process."""

from __future__ import annotations

from arena.sdk.bot import Bot
from arena.tractor import CLASSIC, Game, IllegalMove, Rules
from arena.tractor.cards import spell
from arena.tractor.seeds import bot_seeds, pair_seed
from arena.tractor.view import Requests

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    Message = dict[str, Any]

# No clock runs here. Bots are told the arena's default one, untouched.
_MOVE_MS, _START_MS = 1000, 30_000
_BANK_MS = {"game": 10_000, "deal": 1000}
_LONGEST_NOTE = 200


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
    for seat, bot_seed in enumerate(bot_seeds(game_seed, names)):
        _ask(bots[seat], requests.start(seat, bot_seed, _MOVE_MS, _BANK_MS[format], _START_MS))
    notes = {}
    while not game.reason:
        seat, phase, event_index = game.turn, game.phase, len(game.events)
        reply = _ask(bots[seat], requests.decision(_MOVE_MS + _BANK_MS[format]))
        try:
            game.apply(reply["cards"])
        except IllegalMove as refusal:
            who = f"{type(bots[seat]).__name__}.{phase}() in seat {seat}"
            raise IllegalMove(f"{who} returned [{spell(reply['cards'])}]: {refusal}") from None
        if reply["cards"] and "note" in reply:
            notes[event_index] = reply["note"][:_LONGEST_NOTE]
    for seat, bot in enumerate(bots):
        _ask(bot, requests.end(seat, _MOVE_MS))
    # Only now: until the last request, a note in the events would reach the other bots.
    for index, note in notes.items():
        game.events[index]["note"] = note
    return game


def _ask(bot: Bot, request: Message) -> Message:
    import json

    # Through JSON, so that a bot gets the very types that a pipe gives it, and shares nothing with the game.
    return bot._reply(json.loads(json.dumps(request)))
