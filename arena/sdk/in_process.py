"""Playing bots against each other in this process."""

from __future__ import annotations

from arena.sdk.bot import Bot
from arena.sdk.memory import memory_of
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
from arena.tractor.view import Requests, as_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence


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
    if len(names) != 4:
        raise ValueError(f"give four names, one for each seat, not {names!r}")
    game_seed = pair_seed(str(seed), names, pair - 1)
    return _play(bots, Game(game_seed, rules=rules, format=format), bot_seeds(game_seed, names))


def play_on(bots: Sequence[Bot], game: Game, seed: str | int = 0) -> Game:
    """Have four bots, given by seat, play a copy of the game to its end. `seed` is for their `rng`.

    Each is told of a new game, and with its first request of all the events that its seat has seen.
    """
    if not isinstance(game, Game):
        raise TypeError("give the four bots first, and then a Game")
    return _play(bots, game.copy(), bot_seeds(str(seed), ()))


def _play(bots: Sequence[Bot], game: Game, seeds: Sequence[int]) -> Game:
    if not all(isinstance(bot, Bot) for bot in bots) or len(set(map(id, bots))) != 4 or len(bots) != 4:
        raise ValueError("give four separate Bot objects, one for each seat, such as [A(), B(), A(), B()]")
    requests, events = Requests(game), events_of(game)
    # No clock runs here. Bots are told the arena's default one, untouched.
    move_ms, bank_ms, start_ms = map(
        milliseconds, (DEFAULT_MOVE_TIME, DEFAULT_BANK[game.format], DEFAULT_START_TIME)
    )
    for seat, bot in enumerate(bots):
        bot._reply(as_json(requests.start(seat, seeds[seat], move_ms, bank_ms, start_ms)))
    notes = {}
    memory, counted = memory_of(game).copy(), len(events)
    while not game.reason:
        for event in events[counted:]:
            memory.record(event)
        seat, phase, counted = game.turn, game.phase, len(events)
        cards, note = bots[seat]._decide(requests.decision(move_ms + bank_ms), memory)
        try:
            game.apply(cards)
        except IllegalMove as refusal:
            who = f"{type(bots[seat]).__name__}.{phase}() in seat {seat}"
            raise IllegalMove(f"{who} returned [{spell(cards)}]: {refusal}") from None
        if cards and note:
            notes[counted] = note[:LONGEST_NOTE]
    for seat, bot in enumerate(bots):
        bot._tell(requests.end(seat, move_ms)["events"])
    add_notes(events, notes)
    return game
