"""What a game is played under."""

from dataclasses import dataclass, field

from arena.tractor import CLASSIC, Rules
from arena.tractor.timing import Clock


@dataclass(frozen=True)
class Conditions:
    format: str = "game"
    rules: Rules = CLASSIC
    clock: Clock = field(default_factory=Clock)
    strikes: int = 0
