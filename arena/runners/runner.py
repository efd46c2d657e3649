"""What must be true of a place that plays jobs."""

from collections.abc import Sequence
from typing import Protocol

from arena.schedules.jobs import Job, OnGame
from arena.submissions.entrant import Entrant, Excluded


class Runner(Protocol):
    """Worker processes on this machine, or a cluster."""

    @property
    def capacity(self) -> int:
        """How many jobs it should have at once, just now."""

    async def prepare(self, entrants: Sequence[Entrant]) -> list[Excluded]:
        """Build every bot and start it once. Return those that cannot play."""

    async def play(self, job: Job, on_game: OnGame) -> None:
        """Call `on_game` exactly once for each game of the job, whatever dies on the way."""
