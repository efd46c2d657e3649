"""What must be true of a place that plays jobs."""

from collections.abc import Iterable, Sequence
from typing import Protocol

from arena.errors import ArenaError
from arena.schedules.jobs import Job, OnGame
from arena.submissions.errors import Excluded
from arena.submissions.hand_in import HandIn

MOST_DEATHS_A_PAIR = 5


def too_many_deaths(names: Iterable[str]) -> ArenaError:
    return ArenaError(
        f"a worker died {MOST_DEATHS_A_PAIR} times in a game of {', '.join(sorted(names))}: if one of them "
        "uses up the memory or kills processes, run with --memory or --sandbox"
    )


class Runner(Protocol):
    """Worker processes on this machine, or a cluster."""

    # Whether it starts bots from the files that were handed in, where they need no copy.
    is_local: bool

    @property
    def capacity(self) -> int:
        """How many jobs it should have at once, just now."""

    async def prepare(self, hand_ins: Sequence[HandIn]) -> list[Excluded]:
        """Build every bot and start it once. Return those that cannot play."""

    async def play(self, job: Job, on_game: OnGame) -> None:
        """Call `on_game` exactly once for each game of the job, whatever dies on the way."""
