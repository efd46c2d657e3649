"""What a schedule asks for."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from arena.results.packing import PackedGame


@dataclass(frozen=True)
class Job:
    """Games of one pair: all on the cards of this seed, each given as its number and the names by seat."""

    seed: str
    games: tuple[tuple[int, tuple[str, ...]], ...]


OnGame = Callable[[int, PackedGame], None]


class Schedule(Protocol):
    @property
    def decided(self) -> bool:
        """Whether jobs under way are no longer needed."""

    def next_job(self) -> tuple[Job, OnGame] | None:
        """None if nothing can be played until a job under way ends; with none under way, the run is over."""
