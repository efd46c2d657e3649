"""One game with a person in it."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from arena.building.cache import Cache
from arena.errors import ArenaError
from arena.play.adviser import Adviser
from arena.play.person import Person
from arena.processes.launch import Confinement, Launch
from arena.processes.logs import last_lines
from arena.processes.pool import Pool, open_pool
from arena.referee.conditions import Conditions
from arena.referee.players import BotPlayer
from arena.referee.record import PlayedGame
from arena.referee.table import play_game
from arena.report.notes import describe_rules
from arena.report.terminal.narrator import Narrator
from arena.report.terminal.screen import Screen
from arena.runners.trial import build_and_try
from arena.submissions.errors import BotUnusable
from arena.submissions.hand_in import HandIn
from arena.text import printable
from arena.tractor import Game
from arena.tractor.seeds import bot_seeds

_SEATS = ("You", "Right", "Partner", "Left")
_TEAMS = ("your team", "the other team")


async def sit_down(
    bots: Sequence[HandIn], seed: str, conditions: Conditions, screen: Screen, cache: Cache
) -> None:
    """`bots` take seats 1, 2 and 3. Raises `Quit`, in a group, if the person leaves early."""
    right, partner, left = (printable(bot.name) for bot in bots)
    distinct = {bot.address: bot for bot in bots}.values()
    async with open_pool() as pool:
        launches = {bot.address: await _build(bot, cache, conditions, pool) for bot in distinct}
        screen.show(
            [
                Text(f"You and {partner} play against {right} (right) and {left} (left).", "bold"),
                Text(f"Under the {printable(describe_rules(conditions.rules))}."),
                Text("Type cards (10h 10h), their numbers (3 4), an option (o1), hint, help or quit."),
            ]
        )
        game = Game(seed, rules=conditions.rules, format=conditions.format)
        narrator = Narrator(_SEATS, _TEAMS, screen.width)
        adviser = Adviser(pool, launches[bots[1].address], seed, conditions.clock)
        person = Person(screen, narrator, adviser, game.check)
        players = [BotPlayer(pool, launches[bot.address], seed) for bot in bots]
        played = await play_game(game, [person, *players], bot_seeds(seed, []), conditions)
    screen.show(_ending(played, narrator))


async def _build(bot: HandIn, cache: Cache, conditions: Conditions, pool: Pool) -> Launch:
    try:
        return await build_and_try(bot, Confinement(), cache, conditions, pool)
    except BotUnusable as reason:
        cause = str(reason).partition("\n")[0]
        raise ArenaError(f"{bot.name} cannot play: {cause}; see `arena check`") from None


def _ending(played: PlayedGame, narrator: Narrator) -> Iterator[Text]:
    summary = played.summary
    yield Text()
    if summary.forfeit:
        yield narrator.forfeit(summary.forfeit)
        yield from (Text(f"    {printable(line)}") for line in last_lines(played.logs[summary.forfeit.seat]))
    yield narrator.result(summary.winner, summary.reason)
