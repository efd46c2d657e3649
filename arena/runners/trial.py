"""Building a bot and starting it once, before it is given any game."""

from functools import partial

from arena.building.build import build
from arena.building.cache import Cache
from arena.processes.launch import Confinement, Launch
from arena.processes.logs import last_lines
from arena.processes.pool import Pool
from arena.protocol.faults import Fault
from arena.referee.conditions import Conditions
from arena.referee.players import BotPlayer
from arena.submissions.errors import BotUnusable
from arena.submissions.hand_in import HandIn
from arena.tractor import Game
from arena.tractor.timing import start_request
from arena.tractor.view import Requests


async def build_and_try(
    hand_in: HandIn, confinement: Confinement, cache: Cache, conditions: Conditions, pool: Pool
) -> Launch:
    """Raise `BotUnusable` unless it builds and answers. A wrong answer passes: games will show the fault."""
    launch = await build(hand_in, confinement, cache)
    requests = Requests(Game("trial", rules=conditions.rules, format=conditions.format))
    clock = conditions.clock
    player = BotPlayer(pool, launch, seed="trial")
    try:
        await player.start(partial(start_request, requests, 0, 0, clock), clock)
    except Fault as fault:
        if not fault.answered:
            waited = f" within {clock.start:g} s" if fault.kind == "timeout" else ""
            reason = f"does not answer `start`{waited} ({fault})"
            raise BotUnusable("\n".join([reason, *last_lines(player.leave(in_good_order=False))])) from None
    assert player.connection is not None
    pool.dismiss(player.connection)
    return launch
