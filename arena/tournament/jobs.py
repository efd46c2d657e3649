"""What a schedule asks for, and what must be true of the place that plays it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from arena.results.packing import PackedGame
from arena.submissions.entrant import Entrant, Excluded


@dataclass(frozen=True)
class Job:
    """Games of one pair: all on the cards of this seed, each given as its number and the names by seat."""

    cards: str
    games: tuple[tuple[int, tuple[str, ...]], ...]


OnGame = Callable[[int, PackedGame], None]


class Runner(Protocol):
    """Worker processes on this machine, or a cluster."""

    @property
    def capacity(self) -> int:
        """How many jobs it should have at once, just now."""

    async def prepare(self, entrants: Sequence[Entrant]) -> list[Excluded]:
        """Build every bot and start it once. Return those that cannot play."""

    async def play(self, job: Job, on_game: OnGame) -> None:
        """Call `on_game` exactly once for each game of the job, whatever dies on the way."""


class Schedule(Protocol):
    @property
    def decided(self) -> bool:
        """Whether jobs under way are no longer needed."""

    def next_job(self) -> tuple[Job, OnGame] | None:
        """None if nothing can be played until a job under way ends; with none under way, the run is over."""
